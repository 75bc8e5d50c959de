-- One row: the number of scores that came with a grade.
select count(*) as n
from answers
inner join asked using (question)
inner join stated_kinds using (kind)
left join (from class_scales where not has_options) using (task_class)
where grade is not null and coalesce(new_scale, scale) is not null
