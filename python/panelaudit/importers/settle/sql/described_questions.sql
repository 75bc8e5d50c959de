-- One row per question, with all that sets its kind. One whose gold was stated in several ways is `alone` in its kind.
select
    number, task_class, options, n_options, answer_type, tolerance, scale, gold, gold_cell,
    run > 0 as is_new,
    case when number in (select question from other_golds) then number end as alone,
    text is null as is_blank
from questions
