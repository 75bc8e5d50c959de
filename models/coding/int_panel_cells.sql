-- One row per panel, member and question that every member gave a readable answer to.
with cells as (
    {{ panel_cells(ref('panel_members'), ref('answer_grid')) }}
)

-- What reads this is faster by a fifth when a question's rows are neighbours.
select * from cells
order by collection, question_id
