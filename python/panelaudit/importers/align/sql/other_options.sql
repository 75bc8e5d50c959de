-- One row per statement of the present run whose options are written differently from its question's.
select
    new.number, new.id, new.line, new.options, new.n_options, new.gold,
    old.run as old_run, old.line as old_line, old.options as old_options, old.n_options as old_n_options
from links
inner join statements as new using (number)
inner join questions as old on old.number = links.question
where new.options != old.options or new.n_options != old.n_options
order by new.number
