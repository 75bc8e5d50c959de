-- One row per panel, number of votes and slice: how often the panel's answer is wrong, and whether to trust it.
{% set panel = 'collection, task_class, panel' %}
{% set allowed = percent('1 - ' ~ var('min_precision')) %}

with answers as (
    select
        collection,
        votes.task_class,
        votes.panel,
        votes.votes,
        questions.category,
        case when questions.has_fixed_options then {{ option_name('votes.answer_key', 'questions.options') }} end
            as answer,
        count(*) filter (where votes.status = 'graded') as n_questions,
        count(*) filter (where votes.status = 'graded' and votes.grade != 'correct') as n_wrong,
        count(*) filter (where votes.status = 'unlabelled') as n_unlabelled,
        count(*) filter (where votes.status = 'unresolved') as n_unresolved,
        count(*) filter (where votes.status = 'unresolved' and votes.grade != 'correct') as n_maybe_wrong
    from {{ ref('int_panel_questions') }} as votes
    inner join {{ ref('questions') }} as questions using (collection, question_id)
    group by all
),

sliced as (
    select
        *,
        min(answer) over same_panel = max(answer) over same_panel and sum(n_wrong) over same_panel > 0 as is_constant,
        unnest(['all', 'category', 'answer']) as slice_kind,
        unnest([null, category, answer]) as slice
    from answers
    window same_panel as (partition by {{ panel }})
),

counted as (
    select
        {{ panel }},
        votes,
        slice_kind,
        slice,
        {% for count in ['n_questions', 'n_wrong', 'n_unlabelled', 'n_unresolved', 'n_maybe_wrong'] %}
            sum({{ count }})::bigint as {{ count }},
        {% endfor %}
        is_constant
    from sliced
    where slice_kind = 'all' or slice is not null
    group by all
),

-- The slices of one kind share the 5%, or one of many would be certified by luck.
shared as (
    select
        *,
        greatest(1, count(distinct slice) filter (where n_questions > 0) over (partition by {{ panel }}, slice_kind))
            as n_slices,
        {{ shared_z('n_slices') }} as z
    from counted
),

measured as (
    select
        *,
        n_wrong / nullif(n_questions, 0) as error_rate,
        {{ wilson_low('n_wrong', 'n_questions', 'z') }} as error_low,
        {{ wilson_high('n_wrong', 'n_questions', 'z') }} as error_high,
        {{ wilson_high('(n_wrong + n_maybe_wrong)', '(n_questions + n_unresolved)', 'z') }} as worst_error_high
    from shared
),

judged as (
    select
        *,
        {{ verdict('1 - error_high', '1 - error_low') }} as by_interval,
        -- Answers that the rules could not grade are more often wrong, so a certificate must survive them.
        by_interval = 'certify' and 1 - worst_error_high < {{ var('min_precision') }} as hangs_on_unresolved,
        case
            when is_constant then 'escalate'
            when hangs_on_unresolved then 'inconclusive'
            else by_interval
        end as verdict,
        printf(
            'Wrong on %,d of %,d labelled questions (%s, between %s and %s)', n_wrong, n_questions,
            {{ percent('error_rate') }}, {{ percent('error_low') }}, {{ percent('error_high') }}
        ) as evidence
    from measured
),

panel_sizes as (
    select distinct
        {{ panel }},
        n_members
    from {{ ref('panel_members') }}
)

select
    {{ panel }},
    n_members,
    votes,
    slice_kind,
    slice,
    n_questions,
    n_wrong,
    error_rate,
    error_low,
    error_high,
    1 - 0.05 / n_slices as confidence_level,
    n_unlabelled,
    n_unresolved,
    verdict,
    case
        when verdict = 'inconclusive' and not hangs_on_unresolved
            then {{ labels_needed('(1 - error_rate)', 'n_questions', 'z') }}
    end as labels_needed,
    case
        when is_constant
            then
                coalesce(evidence || '. ', '')
                || 'The panel gives one answer to every question, so its agreement says nothing.'
        when n_questions = 0 then 'No labelled question has these votes. Label some of them.'
        when hangs_on_unresolved
            then evidence || printf(', but %,d more are unresolved and could overturn that. Grade them.', n_unresolved)
        when verdict = 'certify' then evidence || ': within the ' || {{ allowed }} || ' allowed.'
        when verdict = 'escalate' then evidence || ': more than the ' || {{ allowed }} || ' allowed.'
        else evidence || ': too few to tell whether that is within the ' || {{ allowed }} || ' allowed.'
    end as reason
from judged
inner join panel_sizes using ({{ panel }})
order by {{ panel }}, votes desc, slice_kind asc, slice asc
