-- One row per statement that gives its question a gold which the first statement did not give.
select links.question, coalesce(shuffles.gold, new.gold) as gold, new.run, new.line, number
from links
inner join statements as new using (number)
inner join first_statements as old on old.number = links.question
left join shuffles using (number)
where new.gold is not null and coalesce(shuffles.gold, new.gold) is distinct from old.gold
