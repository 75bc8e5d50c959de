-- One row per answer to a labelled question, as the search for a panel counts it.
select
    collection,
    grid.task_class,
    question_id,
    grid.model,
    grid.answer_key,
    grid.is_choice,
    grid.score,
    grid.score_offset,
    questions.gold as golds,
    questions.scale,
    questions.tolerance,
    questions.group_id,
    grid.grade not in ('error', 'unparsed')
    and (grid.answer_key is not null or grid.grade in ('correct', 'incorrect')) as is_given,
    grid.grade = 'correct' as is_right,
    grid.grade in ('incorrect', 'refused') as is_wrong,
    -- A wrong answer with no text may have been the same as a mate's.
    grid.grade in ('error', 'unparsed') or (grid.grade = 'incorrect' and grid.answer_key is null) as is_unseen
from {{ ref('answer_grid') }} as grid
inner join {{ ref('questions') }} as questions using (collection, question_id)
where questions.gold is not null or questions.is_ranked
