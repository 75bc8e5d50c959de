-- One row per panel or pool and quintile: whether agreement may certify an answer there.
{% set ladder_step = 'collection, task_class, panel, quintile' %}
{% set needed = percent(var('min_precision')) %}

-- Questions on which mates agree, perhaps wrongly, but which the ladder leaves out for an unresolved answer.
with doubtful as (
    select * replace ('graded' as status) from {{ ref('int_panel_questions') }}
    where status = 'unresolved' and n_replicated_label_free > k_replicated_label_free
),

doubtful_strata as (
    {{ stratified('doubtful', ref('int_panel_rankings')) }}
),

doubts as (
    select
        collection,
        task_class,
        reported_as as panel,
        ranking,
        quintile,
        count(distinct question_id) as n_doubtful
    from doubtful_strata
    group by all
),

ladder as (
    select
        *,
        {{ verdict('p_low_clustered', 'p_high_clustered') }} as by_interval,
        coalesce(lift <= 1, false) as has_no_lift,
        coalesce(
            {{ wilson_low('(p_replicated * n_replicated_questions)', '(n_replicated_questions + n_doubtful)') }}
            < {{ var('min_precision') }},
            false
        ) as hangs_on_unresolved
    from {{ ref('lift_ladder') }}
    left join doubts using ({{ ladder_step }}, ranking)
),

paper as (
    select
        {{ ladder_step }},
        is_pool,
        case
            when n_replicated = 0 then null
            when has_no_lift or k_replicated = 0 then 'escalate'
            else 'certify'
        end as paper_verdict
    from ladder
    where coding = 'protocol' and ranking = 'population'
),

-- Only a ranking that the panel's own answers have no part in can judge it.
independent as (
    select * from ladder
    where ranking != 'population'
    qualify rank() over (partition by {{ ladder_step }} order by ranking = 'leave_panel_out' desc) = 1
),

bracket as (
    select
        low_end.*,
        high_end.by_interval = 'certify' and not high_end.has_no_lift as holds_at_upper_end
    from independent as low_end
    inner join independent as high_end using ({{ ladder_step }})
    where low_end.coding = 'protocol' and high_end.coding = 'protocol_upper'
),

judged as (
    select
        {{ ladder_step }},
        paper.is_pool,
        paper.paper_verdict,
        bracket.* exclude ({{ ladder_step }}, is_pool),
        case
            when bracket.ranking is null then 'not_assessable'
            when bracket.by_interval != 'certify' then bracket.by_interval
            when bracket.has_no_lift or bracket.hangs_on_unresolved or not bracket.holds_at_upper_end
                then 'inconclusive'
            else 'certify'
        end as verdict,
        printf(
            'Replicated answers are right %s of the time (between %s and %s)', {{ percent('bracket.p_replicated') }},
            {{ percent('bracket.p_low_clustered') }}, {{ percent('bracket.p_high_clustered') }}
        ) as evidence
    from paper
    left join bracket using ({{ ladder_step }})
)

select
    collection,
    task_class,
    panel,
    is_pool,
    quintile,
    paper_verdict,
    verdict,
    ranking,
    n_replicated_questions,
    p_replicated,
    p_low_clustered,
    p_high_clustered,
    lift,
    case
        when by_interval = 'inconclusive' then {{ labels_needed('p_replicated', 'n_replicated_questions') }}
    end as labels_needed,
    case
        when verdict = 'not_assessable'
            then
                'Ranked by its own answers, any panel is flawless on its easy questions. '
                || 'Add two models outside the panel, or a difficulty for every question.'
        when n_replicated = 0 then 'No answer in this quintile is replicated.'
        when verdict = 'certify' then evidence || ': at least the ' || {{ needed }} || ' needed.'
        when verdict = 'escalate' then evidence || ': under the ' || {{ needed }} || ' needed.'
        when by_interval = 'inconclusive'
            then evidence || ': too few to tell whether that reaches ' || {{ needed }} || '.'
        when has_no_lift then evidence || ', but no more often than answers that nobody replicated.'
        when hangs_on_unresolved
            then evidence || printf(', but %,d unresolved questions could overturn that. Grade them.', n_doubtful)
        else evidence || ', but that fails if wrong answers which may be the same are counted as agreeing.'
    end as reason
from judged
order by {{ ladder_step }}
