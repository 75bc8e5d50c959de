-- One row: how many questions this import answers, and how many of them its first run, the table of questions, lacks.
select count(*) as n_answered, count(*) filter (where run > 1) as n_unknown, min(id) filter (where run > 1) as example
from first_statements
inner join answered on question = number
where is_new
