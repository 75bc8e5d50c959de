-- One row per question and person who gave it a first score on a review sheet. Such scores are ratings, so that two
-- people who differ are averaged, where two labels would cancel out.
with rated as (
    select
        *,
        rater as reviewer
    from {{ ref('stg_ratings') }}
)

select
    collection,
    question_id,
    reviews.reviewer,
    reviews.golds[1] as rating
from {{ ref('stg_reviews') }} as reviews
inner join {{ ref('stg_questions') }} as questions using (collection, question_id)
inner join {{ ref('stg_scales') }} as scales using (collection, task_class)
anti join rated using (collection, question_id, reviewer)
where
    reviews.model is null and reviews.grader = 'human' and coalesce(reviews.gold_status, 'ok') = 'ok'
    and {{ gold_score('reviews.golds', 'scales.scale') }} is not null
    and {{ gold_score('questions.golds', 'scales.scale') }} is null
