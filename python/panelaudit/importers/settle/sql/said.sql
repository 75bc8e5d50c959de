-- One row per task class, model and answer text that may be a label.
-- These answers came with no options and no scale. With a pass mark, answers that came with options are included too,
-- since they may be scores.
select
    task_class, model, text, is_error, has_options,
    count(*) as n,
    min(question) as question,
    bool_or(is_blank or question in (select question from single_ratings)) as is_judged
from answers
inner join asked using (question)
inner join scaled_kinds using (kind)
where run > 0 and scale is null and (not has_options or ($reads_scores and position not in (select position from option_orders)))
group by all
