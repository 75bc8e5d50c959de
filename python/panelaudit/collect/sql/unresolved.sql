-- The answers that the string rules left open.
select
    question_id,
    grid.model,
    questions.question,
    questions.gold,
    grid.answer
from answer_grid as grid
inner join questions using (collection, question_id)
where collection = $collection and grid.grade = 'unresolved'
order by md5($seed || ':' || question_id), grid.model
