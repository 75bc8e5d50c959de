-- One row per distinct case to grade. Cases with the same question form are numbered together.
select row_number() over (order by form) as number, dense_rank() over (order by form) as question_key, form, given
from (select distinct form, given from outcomes)
