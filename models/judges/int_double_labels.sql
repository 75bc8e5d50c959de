-- One row per person and question to which several people gave a first label. They count as its raters.
-- Their scores on a scale are among the ratings already.
with without_gold as (
    select * from {{ ref('stg_questions') }}
    where golds is null
),

labels as (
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
)

select * exclude (gold) from labels
