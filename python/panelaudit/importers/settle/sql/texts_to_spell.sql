-- One row per distinct answer in a task class that has labels.
select text, task_class, inverted_models.model is not null as is_inverted, sum(n) as n
from said
inner join class_labels using (task_class)
left join inverted_models using (model)
where text is not null and (reads_scores or not has_options)
group by all
order by task_class, is_inverted, min(question), text
