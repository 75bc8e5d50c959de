-- Which questions did every model miss? Check their gold first.
select
    collection,
    question_id,
    question,
    gold,
    n_graded
from {{ ref('questions') }}
where n_correct = 0 and is_ranked
order by collection asc, n_graded desc, question_id asc
