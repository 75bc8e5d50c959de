-- One row per rating by a rater who rated the same question differently too. Repeats are sorted together.
select question, rater, own.position, own.text, own.run, own.line, id
from stated_ratings as own
inner join rated using (question, rater)
inner join questions on number = question
where differs
order by rated.position, own.position
