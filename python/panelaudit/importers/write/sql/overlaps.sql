-- One row per model: its answers, and those of them to a question that another model answers too.
select name, n, n - coalesce(n_alone, 0) as n_shared
from models
inner join (select model, count(*) as n from answers group by model) using (model)
left join (select only_model as model, sum(n) as n_alone from answered group by only_model) using (model)
order by name
