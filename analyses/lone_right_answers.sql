-- Which model is most often the only one that is right? A vote would overrule it there.
select
    collection,
    grid.task_class,
    grid.model,
    count(*) as n_alone
from {{ ref('answer_grid') }} as grid
inner join {{ ref('questions') }} as questions using (collection, question_id)
where grid.is_correct and questions.n_correct = 1 and questions.n_graded > 1
group by collection, grid.task_class, grid.model
order by n_alone desc
