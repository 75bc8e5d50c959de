-- The replicated answers of the hardest quintile, under any ranking, and a seeded sample of all graded answers.
-- The sample is drawn without regard to the quintile, so that it alone estimates the first grader's error.
with hardest as (
    select distinct
        cells.question_id,
        cells.model
    from panel_answers as cells
    inner join question_difficulty as difficulty using (collection, question_id)
    where
        collection = $collection and cells.coding = 'protocol' and cells.is_replicated
        and difficulty.quintile = 1 and coalesce(difficulty.panel = cells.panel, true)
),

graded as (
    select
        question_id,
        grid.model,
        questions.question,
        questions.gold,
        grid.answer,
        grid.grade,
        row_number() over (order by md5($seed || ':' || question_id || ':' || grid.model)) <= $n_sample as is_sampled
    from answer_grid as grid
    inner join questions using (collection, question_id)
    where collection = $collection and grid.is_correct is not null and not questions.is_choice
)

select
    graded.*,
    hardest.model is not null as is_hardest
from graded
left join hardest using (question_id, model)
where graded.is_sampled or is_hardest
order by md5($seed || ':' || question_id), model
