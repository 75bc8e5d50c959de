select
    grade,
    count(*) as n_answers
from answer_grid
where collection = $collection
group by grade
