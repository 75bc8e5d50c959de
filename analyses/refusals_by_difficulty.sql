-- Do models refuse the hard questions, or guess?
select
    collection,
    grid.task_class,
    grid.model,
    difficulty.quintile,
    count(*) filter (where grid.grade = 'refused') as n_refused,
    count(*) filter (where grid.grade = 'incorrect') as n_incorrect
from {{ ref('answer_grid') }} as grid
inner join {{ ref('question_difficulty') }} as difficulty using (collection, question_id)
where difficulty.ranking = 'population'
group by collection, grid.task_class, grid.model, difficulty.quintile
order by collection, grid.task_class, grid.model, difficulty.quintile
