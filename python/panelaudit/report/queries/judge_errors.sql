-- The mistakes of the lone judges and of the best others, the most confident first. The judges take turns, until they
-- fill the room.
with lone as (
    select distinct collection, task_class, model as judge, true as is_alone
    from panel_members
    semi join listed_panels using (collection, task_class, panel)
    where n_members = 1
),

judges as (
    select collection, task_class, judge
    from (select *, model as judge from model_summary)
    semi join shown_tasks using (collection, task_class)
    left join lone using (collection, task_class, judge)
    qualify row_number() over (partition by collection, task_class order by is_alone, accuracy desc, judge) <= $max_erring
),

errors as (
    select
        collection,
        task_class,
        judge,
        question_id,
        count(*) over same_judge as n_total,
        row_number() over (same_judge order by confidence desc nulls last, md5(question_id)) as turn
    from judge_errors
    semi join judges using (collection, task_class, judge)
    window same_judge as (partition by collection, task_class, judge)
    qualify turn <= $max_errors
),

others as (
    select collection, question_id, list_sort(list(model)) as right_judges
    from (select *, model as judge from answer_grid where is_correct)
    semi join errors using (collection, question_id)
    semi join judges using (collection, task_class, judge)
    group by all
),

{% set texts = ['verdict', 'label', 'explanation', 'question', 'output', 'output_a', 'output_b', 'reference'] %}
cases as (
    select
        judge_errors.* replace (
            {% for text in texts %}clipped({{ text }}, $max_searched) as {{ text }}{{ ', ' if not loop.last }}{% endfor %}
        ),
        coalesce(others.right_judges, []) as right_judges,
        errors.n_total,
        errors.turn
    from judge_errors
    inner join errors using (collection, task_class, judge, question_id)
    left join others using (collection, question_id)
)

select * exclude (turn) from cases
qualify
    turn = 1
    or sum(450 + strlen(concat(question_id, system, category, {{ texts | join(', ') }})))
        over (order by turn, collection, task_class, judge) <= $max_error_bytes
order by collection, task_class, judge, turn
