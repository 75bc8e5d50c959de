-- One row per logged grade that the string rules contradict, for the first few.
select name, question_id, answer, logged, golds, kinds.options
from (from graded where is_contradicted order by question, name limit $most) as shown
inner join kinds using (kind)
inner join named_questions on number = question
order by question, name
