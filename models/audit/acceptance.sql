-- One row per panel: how many unlabelled items it accepts, and how often those are wrong.
{% set panel = 'collection, task_class, panel' %}

with panels as (
    select distinct {{ panel }} from {{ ref('panel_members') }}
),

not_waiting as (
    select * from {{ ref('questions') }}
    where not ({{ waits_for_label() }})
),

-- If only models outside the panel have a supplied grade for a question, it is still unlabelled for this panel.
graded_elsewhere as (
    select
        {{ panel }},
        count(*) as n_questions
    from {{ ref('int_panel_labels') }}
    semi join not_waiting using (collection, question_id)
    where status = 'unlabelled'
    group by all
),

sizes as (
    select
        {{ panel }},
        pools.n_task_questions as n_questions,
        pools.n_left_to_label + coalesce(graded_elsewhere.n_questions, 0) as n_unlabelled
    from panels
    inner join {{ ref('int_left_to_label') }} as pools using (collection, task_class)
    left join graded_elsewhere using ({{ panel }})
),

-- The figures are the certificates' own. The labels that took a category or a system out would flatter what is left.
bands as (
    select
        {{ panel }},
        band,
        among_certified
    from {{ ref('int_accept_rule') }}
    where slice_kind = 'all'
),

accepted as (
    select
        {{ panel }},
        accepted.status = 'unlabelled' as is_unlabelled,
        is_unlabelled or sizes.n_unlabelled = 0 as is_described,
        if(is_unlabelled, among_certified.unlabelled_rate, among_certified.rate) as rate,
        accepted.certified_bound
    from {{ ref('int_accepted') }} as accepted
    inner join bands using ({{ panel }}, band)
    inner join sizes using ({{ panel }})
)

select
    {{ panel }},
    sizes.n_unlabelled,
    count(*) filter (where accepted.is_unlabelled) as n_accepted,
    internal.stable(favg(accepted.rate) filter (where accepted.is_described)) as error_rate,
    max(accepted.certified_bound) filter (where accepted.is_described) as error_bound,
    {{ allowed_error() }} as max_error,
    sizes.n_questions,
    count(accepted.certified_bound) as n_acceptable
from sizes
left join accepted using ({{ panel }})
group by {{ panel }}, sizes.n_unlabelled, sizes.n_questions
order by {{ panel }}
