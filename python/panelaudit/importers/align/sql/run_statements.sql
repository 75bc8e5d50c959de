-- One row per distinct statement of the present run. A long table repeats its statements for each model.
select *, 1::bigint as n_rows from read_statements
where not $is_long
union all by name
select
    min(number) as number,
    min(line) as line,
    count(*) as n_rows,
    max(number) as last_number,
    columns(* exclude (number, line))
from read_statements
where $is_long
group by all
