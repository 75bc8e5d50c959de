-- One row per key of the present run that needs translating into its question's number.
select key, min(coalesce(links.question, number)) as question, any_value(shuffles.option_order) as option_order
from run_statements
left join links using (number)
left join shuffles using (number)
where $is_long or links.question is not null
group by key
