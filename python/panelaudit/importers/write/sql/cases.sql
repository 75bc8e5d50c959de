-- One row per distinct case, with those of one form side by side.
select row_number() over (order by form) as number, dense_rank() over (order by form) as question_key, form, given
from (select distinct form, given from outcomes)
