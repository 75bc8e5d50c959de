-- One row per judge and labelled item that it got wrong, with what it saw and what it said.
with judges as (
    select * rename (model as judge)
    from ({{ judging_models(ref('model_summary'), ref('questions'), ref('panel_members')) }})
)

select * exclude (is_right, grade) from {{ ref('judgments') }}
semi join judges using (collection, task_class, judge)
where not is_right
