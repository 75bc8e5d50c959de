-- Which wrong answers draw the most models?
select
    collection,
    question_id,
    answer_key,
    count(*) as n_models,
    count(distinct vendor) as n_vendors
from {{ ref('answer_grid') }}
where grade = 'incorrect' and answer_key is not null
group by collection, question_id, answer_key
order by n_models desc, question_id asc
limit 50
