-- One row per row of run_statements, with every column.
select * replace (coalesce(task, '') as task)
from (from statement_columns union all by name select * exclude (key) from run_statements)
