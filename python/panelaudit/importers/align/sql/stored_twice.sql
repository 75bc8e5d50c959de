-- One row per stored question that repeats the id of an earlier one.
select key, run, line from read_statements
qualify row_number() over (partition by key order by number) > 1
order by number
