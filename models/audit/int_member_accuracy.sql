-- One row per member of a panel: how it does on the panel's questions, beside the panel's own answer.
select
    collection,
    cells.task_class,
    panel,
    cells.model,
    count(*) as n_questions,
    count(*) filter (where cells.is_correct) as n_correct,
    avg(cells.is_correct::integer) as accuracy,
    count(*) filter (where cells.is_correct and questions.grade != 'correct') as n_member_only,
    count(*) filter (where not cells.is_correct and questions.grade = 'correct') as n_majority_only,
    avg(if(questions.votes = 1, cells.is_correct, questions.grade = 'correct')::integer) as tiebreaker_accuracy
from {{ ref('int_panel_cells') }} as cells
inner join {{ ref('int_panel_questions') }} as questions using (collection, panel, question_id)
where cells.status = 'graded'
group by all
