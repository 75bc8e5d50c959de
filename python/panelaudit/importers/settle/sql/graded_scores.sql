-- One row: the number of scores that came with a grade.
select count(*) as n
from answers
inner join asked using (question)
inner join scaled_kinds using (kind)
where grade is not null and scale is not null
