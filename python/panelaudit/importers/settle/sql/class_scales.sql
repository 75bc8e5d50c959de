-- One row per task class that this import adds to, if a scale was asked for, was guessed or is stored.
with touched as (
    select kind from asked
    where question in (
        select question from answers where run > 0
        union all
        select question from single_ratings where run > 0
    )
)

select
    task_class,
    coalesce($scale, max(scale), max(guessed_scale)) as new_scale,
    max(scale) as stored_scale,
    $tolerance::double as new_tolerance,
    min(tolerance) filter (where not is_new) as stored_tolerance,
    count(n_options) > 0 as has_options,
    not min(is_new) as is_sealed
from stated_kinds
left join guessed_scales using (task_class)
where $has_scales and not list_contains($unscored::varchar[], task_class)
group by task_class
having new_scale is not null and (max(is_new) or max(kind in (select kind from touched where $has_scales)))
order by task_class
