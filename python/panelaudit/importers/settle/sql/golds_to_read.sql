-- One row per row of `golds`, but for the one gold of an open-form question, which has nothing to be read against.
select kind, n, task_class, options, n_options, scale, golds.gold, run, line
from golds
inner join labelled_kinds using (kind)
where n_options is not null or scale is not null or alone is not null
order by kind
