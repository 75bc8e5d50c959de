-- One row per item and person who rated it, in the user's own words.
select
    collection,
    task_class,
    question_id,
    ratings.rater,
    case
        when ratings.score is not null then printf('%.15g', ratings.score)
        when questions.is_choice then {{ option_name('ratings.label', 'questions.options') }}
        else ratings.label
    end as rating,
    ratings.score
from {{ ref('int_ratings') }} as ratings
inner join {{ ref('questions') }} as questions using (collection, task_class, question_id)
