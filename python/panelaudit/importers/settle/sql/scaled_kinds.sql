-- One row per kind, on the scale of its task class.
select
    own.* replace (
        coalesce(new_scale, scale) as scale,
        case when new_scale is null then answer_type end as answer_type,
        coalesce(new_tolerance, tolerance, stored_tolerance) as tolerance
    )
from stated_kinds as own
left join (from class_scales where not has_options) using (task_class)
