-- One row for a task class's raters, and one for each panel of two or more: Krippendorff's alpha among them.
{% set among = 'collection, task_class, among, is_panel' %}

with without_gold as (
    select * from {{ ref('stg_questions') }}
    where golds is null
),

-- Two people who give an item its first label are its raters too. Their scores are among the ratings already.
first_labels as (
    select
        collection,
        questions.task_class,
        question_id,
        reviews.reviewer as rater,
        ({{ standard_golds('reviews.golds', 'questions') }})[1] as gold,
        if(questions.is_choice, gold, rules.loose_text(gold)) as label
    from {{ ref('stg_reviews') }} as reviews
    inner join {{ ref('int_questions') }} as questions using (collection, question_id)
    semi join without_gold using (collection, question_id)
    where
        reviews.model is null and reviews.grader = 'human' and reviews.golds is not null
        and coalesce(reviews.gold_status, 'ok') = 'ok' and questions.scale is null and questions.n_ratings = 0
    qualify count(*) over (partition by collection, question_id) > 1
),

given as (
    select
        collection,
        task_class,
        question_id,
        'raters' as among,
        false as is_panel,
        rater,
        label,
        score
    from {{ ref('int_ratings') }}
    union all
    select
        collection,
        task_class,
        question_id,
        'raters' as among,
        false as is_panel,
        rater,
        label,
        null as score
    from first_labels
    union all
    select
        collection,
        task_class,
        answers.question_id,
        members.panel as among,
        true as is_panel,
        model as rater,
        answers.said as label,
        answers.score
    from (
        select
            *,
            judge as model
        from {{ ref('int_judge_answers') }}
        where not is_panel and (said is not null or score is not null)
    ) as answers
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
