-- One row per question that the present run has not claimed, and whose record or content matches one in this batch.
with last_claims as (
    select question as number, max(run) as run from claims group by question
)

select number, id, task, task_class, record, content, gold_key, tool
from questions
left join last_claims using (number)
where
    coalesce(last_claims.run, questions.run) < $run
    and (
        record in (select record from seekers where batch = $batch)
        or content in (select content from seekers where batch = $batch)
    )
order by coalesce(last_claims.run, questions.run), number
