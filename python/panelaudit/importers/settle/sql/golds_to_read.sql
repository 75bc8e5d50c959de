-- One row per row of `golds` that must be checked against options, a scale or another gold of its question.
select kind, n, task_class, options, n_options, scale, golds.gold, run, line
from golds
inner join labelled_kinds using (kind)
where n_options is not null or scale is not null or alone is not null
order by kind
