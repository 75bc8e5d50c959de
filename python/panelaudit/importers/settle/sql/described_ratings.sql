-- One row per rating, with the form of its question. New ratings by unsteady_raters are left out.
select own.*, task_class, options, n_options, scale, n_options is null and scale is null as is_open
from single_ratings as own
inner join asked using (question)
inner join labelled_kinds using (kind)
where run <= 0 or rater not in (select rater from unsteady_raters)
