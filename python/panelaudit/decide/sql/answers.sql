-- One row per question of a task class, with the voters' answers as they were given and their grades.
select
    questions.question_id,
    any_value(questions.question) as question,
    any_value(questions.options) as options,
    any_value(questions.n_options) as n_options,
    any_value(questions.category) as category,
    any_value(questions.golds) is not null as has_gold,
    list({
        'model': grid.model,
        'answer': given.answer,
        'answer_key': given.given_key,
        'confidence': given.confidence,
        'status': case when given.is_error then 'error' end,
        'grade': grid.grade
    }) as answers
from main.answer_grid as grid
inner join staging.stg_answers as given using (collection, question_id, model)
inner join internal.int_questions as questions using (collection, question_id)
where collection = $collection and grid.task_class = $task_class and list_contains($voters, grid.model)
group by questions.question_id
