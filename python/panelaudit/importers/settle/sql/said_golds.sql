-- One row per task class and gold, the commonest first. A stored choice question's own gold is only a letter.
select task_class, golds.gold, sum(n) as n
from golds
inner join stated_kinds using (kind)
where is_new or n_options is null or number != kind
group by all
order by n desc, gold
