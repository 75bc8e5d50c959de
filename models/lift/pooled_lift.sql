-- One row per panel or pool and coding: the lift over all questions at once.
-- It overstates the lift, since it does not hold difficulty fixed.
select * exclude (ranking, quintile, score_min, score_max, is_tied)
from {{ ref('int_lift') }}
where ranking = 'pooled'
order by collection, task_class, panel, coding
