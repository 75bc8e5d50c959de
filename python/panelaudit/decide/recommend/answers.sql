-- One row per answer to a labelled question. Equal keys to one question have one number, in the order of their lots.
select
    list_position($models, grid.model) - 1 as model,
    labelled.place,
    grid.answer_key,
    grid.is_choice,
    case
        when grid.answer_key is null then -1
        else dense_rank() over (order by labelled.place, md5(question_id || grid.answer_key)) - 1
    end::integer as key_number,
    grid.grade not in ('error', 'unparsed')
    and (grid.answer_key is not null or grid.grade in ('correct', 'incorrect')) as is_given,
    grid.grade = 'correct' as is_right,
    grid.grade in ('incorrect', 'refused') as is_wrong,
    -- A wrong answer with no text may have been the same as a mate's.
    grid.grade in ('error', 'unparsed') or (grid.grade = 'incorrect' and grid.answer_key is null) as is_unseen
from main.answer_grid as grid
inner join labelled using (question_id)
where grid.collection = $collection
