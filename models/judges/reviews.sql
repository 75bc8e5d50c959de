-- One row per review, with its label in the user's own words.
with reviews as (
    select
        collection,
        question_id,
        reviews.* exclude (collection, question_id),
        questions.task_class,
        questions.is_choice,
        questions.options,
        questions.scale,
        {{ standard_golds('reviews.golds', 'questions') }} as gold
    from {{ ref('stg_reviews') }} as reviews
    inner join {{ ref('int_questions') }} as questions using (collection, question_id)
    where not reviews.is_blank
)

select
    collection,
    task_class,
    question_id,
    model as judge,
    reviewer,
    grader,
    {{ label_text('reviews') }} as label,
    gold_status,
    grade,
    note
from reviews
