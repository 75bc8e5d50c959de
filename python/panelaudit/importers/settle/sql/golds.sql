-- One row per kind and way in which its gold was stated.
select kind, stated_kinds.gold, run, line, kind as number
from stated_kinds
inner join first_statements on number = kind
where stated_kinds.gold is not null
union all
select * from other_golds
qualify number = min(number) over (partition by question, gold)
