-- One row for a task class's raters, and one for each panel of two or more: Krippendorff's alpha among them.
{% set among = 'collection, task_class, among, is_panel' %}

with by_people as (
    select * from {{ ref('int_ratings') }}
    union all by name
    select * from {{ ref('int_double_labels') }}
),

by_models as (
    select * rename (judge as model) from {{ ref('int_judge_answers') }}
    where not is_panel and (said is not null or score is not null)
),

given as (
    select
        *,
        'raters' as among,
        false as is_panel
    from by_people
    union all by name
    select
        collection,
        task_class,
        by_models.question_id,
        model as rater,
        by_models.said as label,
        by_models.score,
        members.panel as among,
        true as is_panel
    from by_models
    inner join {{ with_mates(ref('panel_members')) }} as members using (collection, task_class, model)
),

raters as (
    select
        {{ among }},
        count(distinct rater) as n_raters
    from given
    group by all
),

pairable as (
    select
        {{ among }},
        question_id,
        label,
        score,
        count(*) as n
    from given
    group by {{ among }}, question_id, label, score
    qualify sum(n) over (partition by {{ among }}, question_id) >= 2
),

within_questions as (
    {{ disagreement('pairable', among ~ ', question_id') }}
),

observed as (
    select
        {{ among }},
        count(*) as n_questions,
        internal.stable(fsum(disagreement)) as disagreement
    from within_questions
    group by all
),

pooled as (
    select
        {{ among }},
        label,
        score,
        sum(n) as n
    from pairable
    group by all
),

expected as (
    {{ disagreement('pooled', among) }}
)

select
    {{ among }},
    raters.n_raters,
    coalesce(observed.n_questions, 0) as n_questions,
    1 - observed.disagreement / nullif(internal.stable(expected.disagreement), 0) as alpha
from raters
left join observed using ({{ among }})
left join expected using ({{ among }})
order by {{ among }}
