-- The panels take turns, until their cases fill the room.
with cases as (
    select
        wrong_consensus.* exclude (answer_key) replace (
            clipped(question, $max_text) as question,
            [clipped(one, $max_text) for one in gold] as gold,
            clipped(answer, $max_text) as answer
        ),
        count(*) over same_panel as n_total,
        row_number() over (same_panel order by min_confidence desc nulls last, md5(question_id)) as turn
    from wrong_consensus
    inner join detailed_panels using (collection, task_class, panel)
    where is_detailed and is_unanimous
    window same_panel as (partition by collection, task_class, panel)
)

select * exclude (turn) from cases
qualify
    turn = 1
    or sum(150 + strlen(concat(question_id, question, category, gold::varchar, answer)))
        over (order by turn, collection, task_class, panel) <= $max_case_bytes
order by collection, task_class, panel, turn
