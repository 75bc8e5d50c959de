-- One row per question, with its kind.
select number as question, kind, is_blank
from described_questions as own
inner join stated_kinds as kinds
    on own.task_class is not distinct from kinds.stated_class
    and own.options is not distinct from kinds.options
    and own.n_options is not distinct from kinds.n_options
    and own.answer_type is not distinct from kinds.answer_type
    and own.tolerance is not distinct from kinds.tolerance
    and own.scale is not distinct from kinds.scale
    and own.gold is not distinct from kinds.gold
    and own.gold_cell is not distinct from kinds.gold_cell
    and own.is_new is not distinct from kinds.is_new
    and own.alone is not distinct from kinds.alone
