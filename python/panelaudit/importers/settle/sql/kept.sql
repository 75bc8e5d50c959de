-- One row per new answer of the collection.
select * exclude (is_swapped) from each_order anti join both_orders using (question, model)
union all by name
select * exclude (is_joined, n_grades) from both_orders
