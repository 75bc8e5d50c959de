-- The labelled questions of one task class, in a seeded order. The first half is for choosing.
select
    question_id,
    (row_number() over (order by md5($seed::varchar || ':' || question_id)) - 1)::integer as place
from main.questions
where
    collection = $collection and task_class = $task_class
    and (gold is not null or is_ranked)
    and question_id in (select question_id from main.answer_grid where collection = $collection)
