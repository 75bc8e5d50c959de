-- One row per model and distinct answer in the task class.
select text, name, sum(n) as n
from said
inner join models using (model)
where task_class = $task_class and text is not null
group by all
order by name, text
