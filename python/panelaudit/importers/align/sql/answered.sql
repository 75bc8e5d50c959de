-- One row per question with an answer. A bit for each model shows that most questions have no answer twice, in
-- far less memory than a count for each answer takes.
select
    question,
    count(*) as n,
    max(run) > 0 as is_new,
    min(position) as first_answer,
    case when min(model) = max(model) then min(model) end as only_model,
    n > bit_count(bit_or(1::ubigint << ((model + 32 * is_swapped::integer) % 64)::ubigint)) as is_suspect
from answers
group by question
