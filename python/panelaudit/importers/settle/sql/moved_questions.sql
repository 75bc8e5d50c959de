-- One row per task class that had both forms: the class that some of its questions moved to, and their number.
select moved_from, task_class, sum(n) as n from formed_kinds
where moved_from is not null
group by all
order by all
