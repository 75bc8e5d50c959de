-- The errors that the verdict on unanimous answers counts. The panels take turns, until they fill the room.
-- A lone judge's are in judge_errors.
with unanimous as (
    select distinct collection, task_class, panel, votes_from
    from agreement_verdict
    semi join (from detailed_panels where is_detailed) using (collection, task_class, panel)
    where votes_to = n_members and n_members > 1
),

errors as (
    select collection, task_class, panel, question_id, answer, leave_panel_out_quintile
    from panel_votes
    inner join unanimous using (collection, task_class, panel)
    where votes >= votes_from and status = 'graded' and not is_right
),

-- In open form, answers that count as the same may be worded, and graded, differently.
replies as (
    select
        collection,
        panel,
        question_id,
        list({'model': model, 'reply': clipped(grid.answer, $max_text), 'is_right': grid.is_correct} order by model) as replies
    from errors
    inner join panel_members using (collection, task_class, panel)
    inner join answer_grid as grid using (collection, task_class, question_id, model)
    where not grid.is_choice
    group by all
    having count(distinct (coalesce(grid.final_answer, grid.answer), grid.is_correct)) > 1
),

cases as (
    select
        collection,
        task_class,
        panel,
        question_id,
        clipped(questions.question, $max_searched) as question,
        clipped(coalesce(questions.output, 'A: ' || questions.output_a || chr(10) || 'B: ' || questions.output_b), $max_searched) as output,
        questions.category,
        replies.replies[:12] as replies,
        [clipped(one, $max_searched) for one in {{ gold_names('questions') }}] as gold,
        clipped(errors.answer, $max_searched) as answer,
        confidences.min_confidence,
        confidences.is_confident,
        errors.leave_panel_out_quintile,
        count(*) over same_panel as n_total,
        row_number() over (same_panel order by min_confidence desc nulls last, md5(question_id)) as turn
    from errors
    inner join questions using (collection, task_class, question_id)
    left join replies using (collection, panel, question_id)
    left join (from wrong_consensus where is_unanimous) as confidences
        using (collection, task_class, panel, question_id)
    window same_panel as (partition by collection, task_class, panel)
)

select * exclude (turn) from cases
qualify
    turn = 1
    or sum(220 + strlen(concat(question_id, question, category, gold::varchar, answer, output, replies::varchar)))
        over (order by turn, collection, task_class, panel) <= $max_case_bytes
order by collection, task_class, panel, turn
