-- One row per row of the last run that states a question: its place in its table, and that question.
select number - $n_before as place, coalesce(question, number) as question
from read_statements
left join question_keys using (key)
