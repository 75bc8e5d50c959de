-- One row per distinct gold of the task class, with where it first stands.
select golds.gold, arg_min(run, number) as run, arg_min_null(line, number) as line
from golds
inner join stated_kinds using (kind)
where task_class = $task_class
group by 1
order by 1
