-- One row per distinct new rating that is to be read, with where it first stands.
select
    task_class, options, n_options, scale, text,
    arg_min(run, position) as run, arg_min_null(line, position) as line, count(*) as n
from described_ratings
where run > 0 and not (is_open and task_class in (select task_class from strange_raters))
group by all
order by task_class, options nulls first, n_options nulls first, scale, text
