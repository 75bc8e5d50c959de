-- One row per panel and question where members agree on a wrong answer: the largest such group.
with wrong_cells as (
    select * from {{ ref('int_panel_cells') }}
    where status = 'graded' and not is_correct and n_mates_protocol > 0
),

leaders as (
    select
        collection,
        panel,
        question_id,
        min((-n_mates_protocol, answer_key))[2] as answer_key
    from wrong_cells
    group by all
),

agreeing as (
    select
        collection,
        wrong_cells.task_class,
        panel,
        question_id,
        (min((length(grid.answer), grid.answer)) filter (where wrong_cells.answer_key = leaders.answer_key))[2]
            as answer,
        leaders.answer_key,
        list_sort(list(wrong_cells.model)) as models,
        count(*) as n_agreeing,
        case when count(wrong_cells.confidence) = count(*) then min(wrong_cells.confidence) end as min_confidence
    from wrong_cells
    inner join leaders using (collection, panel, question_id)
    inner join {{ ref('answer_grid') }} as grid using (collection, question_id, model)
    where {{ relation_of('wrong_cells.answer_key', 'leaders.answer_key', 'false') }} = 'same'
    group by all
)

select
    collection,
    agreeing.task_class,
    panel,
    question_id,
    questions.question,
    questions.category,
    {{ gold_names('questions') }} as gold,
    case
        when questions.is_choice then {{ option_name('agreeing.answer_key', 'questions.options') }} else agreeing.answer
    end as answer,
    agreeing.answer_key,
    agreeing.models,
    agreeing.n_agreeing,
    panel_questions.n_members,
    panel_questions.is_unanimous,
    agreeing.min_confidence,
    agreeing.min_confidence >= {{ var('confidence_threshold') }} as is_confident,
    panel_questions.population_quintile,
    panel_questions.leave_panel_out_quintile
from agreeing
inner join {{ ref('int_panel_questions') }} as panel_questions using (collection, panel, question_id)
inner join {{ ref('questions') }} as questions using (collection, question_id)
