-- One row per new question, with where it lay in the sheet, so that a build can tell if one stretch has all the labels.
-- A question lies where its first answer does, because labels may come first, in their own rows or file. But a table
-- of questions that lists them all is the sheet that people labelled, so its order stands.
select number, $n_stored + row_number() over (order by first_answer, number) as position
from first_statements
left join (select question as number, first_answer from answered where not $is_listed_whole) using (number)
where run > 0
