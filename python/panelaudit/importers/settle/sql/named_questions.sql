-- One row per question, with its id in the collection.
select
    questions.* replace (
        coalesce(renamed.question_id, questions.question_id, case when is_shared and task != '' then task || '/' || id else id end)
            as question_id
    )
from questions
cross join id_facts
left join renamed using (number)
