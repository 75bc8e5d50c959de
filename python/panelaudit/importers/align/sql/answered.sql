-- One row per question with an answer.
-- A bit for each model and order rules out repeated answers for most questions, in far less memory than counting each
-- answer would take. `is_suspect` marks the questions that may still have one.
select
    question,
    count(*) as n,
    max(run) > 0 as is_new,
    min(position) as first_answer,
    case when min(model) = max(model) then min(model) end as only_model,
    n > bit_count(bit_or(1::ubigint << ((model + 32 * is_swapped::integer) % 64)::ubigint)) as is_suspect
from answers
group by question
