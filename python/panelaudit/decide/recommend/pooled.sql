-- One task class's answers in the shape of `int_panel_labels`, as if of one panel. Each question weighs 1.
select
    collection,
    task_class,
    'all' as panel,
    'graded' as status,
    answer_key,
    is_right,
    golds,
    scale,
    tolerance,
    1 / count(*) over (partition by question_id) as weight
from int_labelled_answers
where collection = $collection and task_class = $task_class
