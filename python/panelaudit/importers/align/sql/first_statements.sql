-- One row per question: the statement that first spoke of it.
select * exclude (key, n_rows, last_number) from run_statements anti join links using (number)
