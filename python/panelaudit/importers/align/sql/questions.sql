-- One row per question: its first statement, filled in by the later ones. It takes that statement's number.
select
    number, own.run, own.line, own.tool, own.id, own.gold, own.question_id, own.stored,
    coalesce(own.task, added.task, '') as task,
    coalesce(own.text, added.text) as text,
    coalesce(own.output, added.output) as output,
    coalesce(own.output_a, added.output_a) as output_a,
    coalesce(own.output_b, added.output_b) as output_b,
    coalesce(own.reference, added.reference) as reference,
    coalesce(own.options, added.options) as options,
    coalesce(own.n_options, added.n_options) as n_options,
    coalesce(own.task_class, added.task_class) as task_class,
    coalesce(own.category, added.category) as category,
    coalesce(own.difficulty, added.difficulty) as difficulty,
    coalesce(own.twin_id, added.twin_id) as twin_id,
    coalesce(own.group_id, added.group_id) as group_id,
    coalesce(own.system, added.system) as system,
    coalesce(own.system_a, added.system_a) as system_a,
    coalesce(own.system_b, added.system_b) as system_b,
    coalesce(own.answer_type, added.answer_type) as answer_type,
    coalesce(own.tolerance, added.tolerance) as tolerance,
    coalesce(own.scale, added.scale) as scale,
    coalesce(own.gold_cell, added.gold_cell) as gold_cell,
    coalesce(own.metadata, added.metadata) as metadata,
    coalesce(own.record, added.record) as record,
    coalesce(own.content, added.content) as content,
    coalesce(own.gold_key, added.gold_key) as gold_key
from first_statements as own
left join additions as added using (number)
