-- One row per model and 64 questions, in hash order: which it has a graded answer to, and which it got right.
select
    collection,
    grid.task_class,
    grid.model,
    {{ word_of('slots.slot') }} as word,
    {{ pack('true', 'slots.slot') }} as graded,
    {{ pack('grid.is_correct', 'slots.slot') }} as correct
from {{ ref('answer_grid') }} as grid
inner join {{ ref('int_question_slots') }} as slots using (collection, question_id)
where grid.is_correct is not null
group by all
