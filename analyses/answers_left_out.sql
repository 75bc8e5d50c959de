-- Which answers are in no figure, and why?
select
    collection,
    question_id,
    model,
    grade,
    answer
from {{ ref('answer_grid') }}
where grade in ('error', 'unparsed', 'unresolved')
order by collection, grade, model, question_id
