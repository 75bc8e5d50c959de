-- One row per model with verdicts in the order BA: how many were joined to one in AB, and how many grades were lost.
select name, sum(is_joined::integer) as n_joined, sum(n_grades) as n_grades
from both_orders
inner join models using (model)
group by name
