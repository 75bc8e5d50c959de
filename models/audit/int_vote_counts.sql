-- One row per panel, number of votes, band and slice: the plain counts.
{% set panel = 'collection, task_class, panel' %}
{% set counts = ['n_questions', 'n_wrong', 'n_unlabelled', 'n_unresolved', 'n_disputed'] %}

with answers as (
    select
        {{ panel }},
        votes,
        band,
        votes_from,
        answer,
        category,
        system,
        sum(if(status = 'graded', n, 0)) as n_questions,
        sum(if(status = 'graded' and not is_right, n, 0)) as n_wrong,
        sum(if(status = 'unlabelled', n, 0)) as n_unlabelled,
        sum(if(status = 'unresolved', n, 0)) as n_unresolved,
        sum(if(status = 'disputed', n, 0)) as n_disputed
    from {{ ref('int_label_cells') }}
    group by all
),

-- A panel that gives every item one answer, and is sometimes wrong, cannot tell the items apart.
flagged as (
    select
        *,
        coalesce(min(answer) over same_panel = max(answer) over same_panel and sum(n_wrong) over same_panel > 0, false)
            as is_constant
    from answers
    window same_panel as (partition by {{ panel }})
)

select
    {{ panel }},
    votes,
    band,
    votes_from,
    slice_kind,
    slice,
    {% for count in counts %}
        sum({{ count }})::bigint as {{ count }},
    {% endfor %}
    is_constant
from ({{ by_slice('flagged', ['all', 'answer', 'category', 'system']) }})
where n_questions + n_unlabelled + n_unresolved + n_disputed > 0
group by all
