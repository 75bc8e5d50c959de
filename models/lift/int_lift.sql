-- One row per panel or pool, coding, ranking and quintile, and one more under the ranking 'pooled'.
select
    counts.* exclude (lift_score_low, lift_score_high),
    case when counts.lift is not null then intervals.low end as lift_low,
    case when counts.lift is not null then intervals.high end as lift_high,
    intervals.n_dropped as n_dropped_draws,
    counts.lift_score_low,
    counts.lift_score_high
from {{ ref('int_lift_counts') }} as counts
left join {{ ref('int_lift_intervals') }} as intervals using (collection, task_class, panel, coding, ranking, quintile)
