-- One row per answer that is kept, in each order that it was given in.
select * replace (coalesce(is_error, false) as is_error, coalesce(is_swapped, false) as is_swapped, coalesce(has_options, false) as has_options)
from stated_answers anti join dropped_answers using (position)
