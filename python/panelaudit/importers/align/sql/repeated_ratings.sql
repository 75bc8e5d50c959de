-- One row per rating of a rater who gave its question another one too, with those of one rater side by side.
select question, rater, own.position, own.text, own.run, own.line, id
from stated_ratings as own
inner join rated using (question, rater)
inner join questions on number = question
where differs
order by rated.position, own.position
