-- One row per panel and question that every member gave a readable answer to: counts, vote and quintiles.
with counted as (
    {{ panel_questions(ref('int_panel_cells')) }}
),

ranked as (
    {{ ranked_questions('counted', ref('question_difficulty'), ref('questions')) }}
)

-- The models that read this are faster when a question's rows are neighbours.
select * from ranked
order by collection, question_id
