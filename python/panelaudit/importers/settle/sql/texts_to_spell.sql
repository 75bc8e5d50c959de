-- One row per distinct answer in a task class that has labels.
select text, task_class, sum(n) as n
from said
inner join class_labels using (task_class)
where text is not null and (reads_scores or not has_options)
group by all
order by task_class, min(question), text
