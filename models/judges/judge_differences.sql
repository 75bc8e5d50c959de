-- A stored macro: one row per labelled question that only one of two judges gets right.
with named as (
    select * from ({{ judge_outcomes(public('answer_grid'), public('int_panel_questions')) }})
    where list_contains(models::varchar[], judge)
    -- Where a panel has a model's name, the model is meant.
    qualify is_panel = bool_and(is_panel) over (partition by collection, judge)
),

said as (
    select
        named.*,
        coalesce(
            {{ known_answer('named.answer_key', 'questions') }}, grid.final_answer, grid.answer, named.answer_key
        ) as verdict,
        coalesce(grid.explanation, {{ if_it_says_more('grid.answer', 'verdict') }}) as explanation
    from named
    inner join {{ public('questions') }} as questions using (collection, question_id)
    left join {{ public('answer_grid') }} as grid
        on
            named.collection = grid.collection and named.question_id = grid.question_id and named.judge = grid.model
            and not named.is_panel
),

checked as (
    select
        case
            when len(list_distinct(models::varchar[])) != 2
                then error('Name two judges, as in judge_differences([''v1'', ''v2'']).')
            when (select count(distinct judge) from named) < 2
                then error('Name two judges that have labelled answers. The table judge_comparison lists them.')
            else false
        end as has_failed
)

select
    collection,
    questions.task_class,
    question_id,
    winner.judge as right_judge,
    loser.judge as wrong_judge,
    {{ label_text('questions') }} as label,
    loser.verdict as wrong_verdict,
    loser.explanation as wrong_explanation,
    winner.explanation as right_explanation,
    questions.question,
    questions.output,
    questions.output_a,
    questions.output_b,
    questions.reference,
    questions.system,
    questions.category
from said as winner
inner join said as loser using (collection, question_id)
inner join {{ public('questions') }} as questions using (collection, question_id)
where winner.is_correct and not loser.is_correct
-- In a union, the check runs even where nothing was found.
union all by name
select null::varchar as collection from checked
where has_failed
order by collection, task_class, right_judge, question_id
