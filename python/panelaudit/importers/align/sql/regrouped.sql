-- One row: how many rows of the present run give a question another group, or another system, than it has.
select
    sum(new.n_rows) filter (where new.group_id != old.group_id) as group_id,
    sum(new.n_rows) filter (where new.system != old.system) as system
from links
inner join statements as new using (number)
inner join questions as old on old.number = links.question
