-- One row per model and task class that it answered: its accuracy, and what was left out of it.
with counted as (
    select
        collection,
        task_class,
        model,
        count(*) as n_answers,
        count(is_correct) as n_graded,
        {% for grade in ['correct', 'refused', 'error', 'unparsed', 'unresolved', 'unlabelled'] %}
            count(*) filter (where grade = '{{ grade }}') as n_{{ grade }},
        {% endfor %}
        count(*) filter (where grader = 'string') as n_by_string,
        count(*) filter (where grader = 'model') as n_by_model,
        count(*) filter (where grader = 'human') as n_by_human
    from {{ ref('answer_grid') }}
    group by collection, task_class, model
),

-- An unread answer can be called wrong only where the question has a label.
unread as (
    select
        collection,
        grid.task_class,
        grid.model,
        count(*) as n_unread
    from {{ ref('answer_grid') }} as grid
    inner join {{ ref('questions') }} as questions using (collection, question_id)
    where grid.grade = 'unparsed' and (questions.gold is not null or questions.is_ranked)
    group by all
),

tasks as (
    select
        collection,
        task_class,
        count(*) as n_questions
    from {{ ref('int_questions') }}
    where not is_left_out
    group by collection, task_class
)

select
    collection,
    task_class,
    model,
    n_questions,
    n_graded,
    n_correct,
    n_refused,
    n_error,
    n_unparsed,
    n_unresolved,
    n_unlabelled,
    n_questions - n_answers as n_missing,
    {{ rate_columns('accuracy', 'n_correct', 'n_graded', suffix='') }},
    n_by_string / nullif(n_graded, 0) as string_graded_rate,
    n_by_model / nullif(n_graded, 0) as model_graded_rate,
    n_by_human / nullif(n_graded, 0) as human_graded_rate,
    {{ rate_columns('strict_accuracy', 'n_correct', '(n_graded + coalesce(n_unread, 0))', suffix='') }}
from counted
inner join tasks using (collection, task_class)
left join unread using (collection, task_class, model)
order by collection, task_class, model
