-- One row per model with verdicts in the order BA: those that joined one in the order AB, and the grades left out.
select name, sum(is_joined::integer) as n_joined, sum(n_grades) as n_grades
from both_orders
inner join models using (model)
group by name
