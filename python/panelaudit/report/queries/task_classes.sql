with answers as (
    select
        collection,
        task_class,
        count(*) as n_models,
        (min((-accuracy, model)) filter (where accuracy is not null))[2] as best_model,
        max(accuracy) as best_accuracy,
        sum(columns(['n_graded', 'n_refused', 'n_error', 'n_unparsed', 'n_unresolved', 'n_unlabelled', 'n_missing']))
    from model_summary
    group by all
),

task_counts as (
    select collection, count(distinct task_class) as n_task_classes from questions
    group by all
),

panels as (
    select collection, task_class, count(*) as n_panels
    from wanted_panels
    group by all
),

-- The report may hold only some of the systems, so they are counted here.
systems as (
    select
        collection,
        task_class,
        count(distinct system) as n_systems,
        count(distinct system) filter (where estimate is not null) as n_scored_systems
    from system_scores
    semi join task_summary using (collection, task_class, panel)
    group by all
)

select
    shown_tasks.* exclude (task_place),
    coalesce(panels.n_panels, 0) as n_panels,
    coalesce(answers.n_models, 0) as n_models,
    coalesce(columns(['n_graded', 'n_refused', 'n_error', 'n_unparsed', 'n_unresolved', 'n_unlabelled', 'n_missing']), 0),
    answers.best_model,
    answers.best_accuracy,
    (select count(*) from collections) as n_collections,
    task_counts.n_task_classes,
    coalesce(systems.n_systems, 0) as n_systems,
    coalesce(systems.n_scored_systems, 0) as n_scored_systems,
    (select count(*) from wanted_tasks where not is_superseded) as n_current_tasks,
    (select count(*) from wanted_tasks) as n_total
from shown_tasks
inner join task_counts using (collection)
left join answers using (collection, task_class)
left join panels using (collection, task_class)
left join systems using (collection, task_class)
order by task_place
