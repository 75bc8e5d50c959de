-- One row per question, with the fields that decide its kind.
-- A question whose gold was stated in several ways gets a kind of its own, through the column `alone`.
select
    number, task_class, options, n_options, answer_type, tolerance, scale, gold, gold_cell,
    run > 0 as is_new,
    case when number in (select question from other_golds) then number end as alone,
    text is null as is_blank
from questions
