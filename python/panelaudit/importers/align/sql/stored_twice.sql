-- One row per question of the collection whose id an earlier one has.
select key, run, line from read_statements
qualify row_number() over (partition by key order by number) > 1
order by number
