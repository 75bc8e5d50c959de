-- One row per row of the last table and criterion that it speaks of: the row's place, from 1, and its question.
select
    $run as run,
    (number - $n_before - 1) // len($criteria) + 1 as place,
    $criteria[(number - $n_before - 1) % len($criteria) + 1] as criterion,
    coalesce(question, number) as question
from read_statements
left join question_keys using (key)
