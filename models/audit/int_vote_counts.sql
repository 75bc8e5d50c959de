-- One row per panel, number of votes and slice: the plain counts. The slice of the kind `all` is the empty text.
{% set panel = 'collection, task_class, panel' %}
{% set counts = ['n_questions', 'n_wrong', 'n_unlabelled', 'n_unresolved'] %}

with answers as (
    select
        {{ panel }},
        votes,
        votes_from,
        category,
        answer,
        count(*) filter (where status = 'graded') as n_questions,
        count(*) filter (where status = 'graded' and not is_right) as n_wrong,
        count(*) filter (where status = 'unlabelled') as n_unlabelled,
        count(*) filter (where status = 'unresolved') as n_unresolved
    from {{ ref('int_panel_labels') }}
    group by all
),

sliced as (
    select
        *,
        coalesce(min(answer) over same_panel = max(answer) over same_panel and sum(n_wrong) over same_panel > 0, false)
            as is_constant,
        unnest(['all', 'category', 'answer']) as slice_kind,
        unnest(['', category, answer]) as slice
    from answers
    window same_panel as (partition by {{ panel }})
)

select
    {{ panel }},
    votes,
    votes_from,
    slice_kind,
    slice,
    {% for count in counts %}
        sum({{ count }})::bigint as {{ count }},
    {% endfor %}
    is_constant
from sliced
where slice is not null and n_questions + n_unlabelled + n_unresolved > 0
group by all
