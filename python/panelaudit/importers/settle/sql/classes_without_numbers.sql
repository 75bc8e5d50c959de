-- One row per open-form task class that compares no answer as a number.
select task_class from kinds
where n_options is null and scale is null
group by task_class
having count(*) filter (where answer_type in ('number', 'math')) = 0
order by task_class
