-- One row per panel or pool and quintile: whether agreement may certify an answer there.
{% set ladder_step = 'collection, task_class, panel, quintile' %}
{% set bar = var('min_precision') %}
{% set needed = 'internal.percent(' ~ bar ~ ')' %}

with ladder as (
    select
        *,
        coalesce(grouped_size, n_replicated_questions) as size,
        p_replicated * size as size_right,
        wilson_low(size_right, size) as low,
        wilson_high(size_right, size) as high,
        internal.verdict(low, high, {{ bar }}) as by_interval,
        coalesce(lift <= 1, false) as has_no_lift,
        {{ is_misread() }} as is_misread
    from {{ ref('lift_ladder') }}
    left join {{ ref('int_quintile_doubts') }} using ({{ ladder_step }}, ranking)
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
        high_end.by_interval = 'certify' and not high_end.has_no_lift as holds_at_upper_end,
        pools.n_task_questions,
        pools.n_left_to_label,
        internal.size_to_settle(low_end.p_replicated, low_end.size, {{ bar }}, internal.z95()) as size_needed,
        -- The labelled questions have to grow as the quintile's size does.
        ceil(greatest(1, size_needed - low_end.size) / nullif(low_end.size, 0) * (n_task_questions - n_left_to_label))
            as n_more
    from independent as low_end
    inner join independent as high_end using ({{ ladder_step }})
    inner join {{ ref('int_left_to_label') }} as pools using (collection, task_class)
    where low_end.coding = 'protocol' and high_end.coding = 'protocol_upper'
),

judged as (
    select
        {{ ladder_step }},
        paper.is_pool,
        paper.paper_verdict,
        bracket.* exclude ({{ ladder_step }}, is_pool),
        case
            when bracket.ranking is null then null
            when n_replicated = 0 then 'no_labels'
            when is_unlike_rest then 'unlike_rest'
            when by_interval = 'escalate' then null
            when p_replicated > {{ bar }} and is_misread then 'misread'
            when is_lenient and p_replicated > {{ bar }} then 'lenient'
            when is_uncorrelated and p_replicated > {{ bar }} then 'uncorrelated'
            when by_interval = 'inconclusive' and coalesce(size_needed > {{ largest_size_to_plan() }}, true)
                then 'too_near'
            when by_interval = 'inconclusive' then if(n_more <= n_left_to_label, 'too_few_labels', 'too_few_questions')
            when has_no_lift then 'no_lift'
            when n_labelled_groups < {{ fewest_groups() }} then 'too_few_groups'
            when n_found_at_random > 0 then 'too_few_checks'
            when wilson_low(size_right, size + n_unresolved) < {{ bar }} then 'unresolved'
            when wilson_low(size_right, size + n_corrected) < {{ bar }} then 'one_sided_review'
            when wilson_low(size_right + n_disputed / 2, size + n_disputed) < {{ bar }} then 'disputed'
            when not holds_at_upper_end then 'doubtful_pairs'
        end as doubt,
        case
            when bracket.ranking is null then 'not_assessable'
            when doubt is null then by_interval
            else 'inconclusive'
        end as verdict,
        case when doubt = 'too_few_labels' then n_more::bigint end as labels_needed,
        case when doubt = 'too_few_questions' then n_more::bigint end as questions_needed,
        printf('Replicated answers are right %s of the time', internal.percent(p_replicated))
        || coalesce(printf(' (between %s and %s)', internal.percent(low), internal.percent(high)), '') as evidence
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
    low as p_low_clustered,
    high as p_high_clustered,
    lift,
    labels_needed,
    case coalesce(doubt, verdict)
        when 'not_assessable'
            then
                'Ranked by its own answers, any panel is flawless on its easy questions. '
                || 'Add two models outside the panel, or a difficulty for every question.'
        when 'no_labels' then 'No answer in this quintile is replicated.'
        when 'certify' then evidence || ': at least the ' || {{ needed }} || ' needed.'
        when 'escalate' then evidence || ': under the ' || {{ needed }} || ' needed.'
        when 'unlike_rest' then evidence || ', but the labelled questions are unlike the rest. Go by agreement_verdict.'
        when 'lenient' then evidence || ', but the panel gives the commonest gold to most questions that have another.'
        when 'uncorrelated' then evidence || ', but the panel''s scores are not shown to rise with people''s.'
        when 'disputed'
            then evidence || printf(', but people tie on %,d questions, which could overturn that.', n_disputed)
        when 'misread' then evidence || {{ misread_words() }}
        when 'no_lift' then evidence || ', but no more often than answers that nobody replicated.'
        when 'too_few_groups' then evidence || printf(', but in only %d groups.', n_labelled_groups::int)
        when 'too_few_checks'
            then evidence || ', but a random review found faulty golds, so there are more. Go by agreement_verdict.'
        when 'unresolved'
            then evidence || printf(', but %,d unresolved questions could overturn that. Grade them.', n_unresolved)
        when 'one_sided_review'
            then evidence || printf(', but that may rest on %,d corrected golds. Go by agreement_verdict.', n_corrected)
        when 'doubtful_pairs'
            then evidence || ', but that fails if wrong answers which may be the same are counted as agreeing.'
        else concat_ws(
            ' ',
            evidence || {{ unsettled_words(needed ~ " || ' needed'") }},
            {{ budget_words() }}
        )
    end as reason,
    doubt
from judged
order by {{ ladder_step }}
