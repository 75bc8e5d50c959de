-- One row per question and model with a verdict in the order BA.
-- The pair is a failed call only if both orders failed. A grade logged for a single order says nothing about the pair,
-- so it is dropped.
with
own as (
    select * from each_order
    semi join (select question, model from swapped_answers where $restates) using (question, model)
    where $restates
),

paired as (
    select
        question, model, ba.kind, ab, ba,
        not ba.is_error as has_swapped,
        case when not ab.is_error then ab when has_swapped then null else coalesce(case when ab.is_error then ab end, ba) end as shown
    from (from own where is_swapped) as ba
    left join (from own where not is_swapped) as ab using (question, model)
)

select
    question, kind, model, has_swapped,
    coalesce(ab.is_error, true) and not has_swapped as is_error,
    case when not (ab.is_error and has_swapped) then ab.answer end as answer,
    shown.reply, shown.answer_key, shown.confidence, shown.explanation, shown.metadata,
    case when has_swapped then ba.answer end as swapped_answer,
    case when has_swapped then ba.reply end as swapped_reply,
    ab.is_error is not null as is_joined,
    (ab.grade is not null)::integer + (ba.grade is not null)::integer as n_grades
from paired
