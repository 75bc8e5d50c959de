-- One row per new question, with its position in the sheet.
-- A build uses this to tell whether all the labels lie in one stretch. The position is that of the question's first
-- answer, because labels may come first, in their own rows or file. But if a table of questions lists them all, that is
-- the sheet that people labelled, so its order is used.
select number, $n_stored + row_number() over (order by first_answer, number) as position
from first_statements
left join (select question as number, first_answer from answered where not $is_listed_whole) using (number)
where run > 0
