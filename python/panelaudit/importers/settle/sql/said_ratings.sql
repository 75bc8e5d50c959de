-- One row per task class and rating, the commonest first.
select task_class, text, count(*) as n
from single_ratings
inner join asked using (question)
inner join stated_kinds using (kind)
group by all
order by n desc, text
