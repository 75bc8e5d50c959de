-- One row per row of `said` that is an answer without options. `is_reply` marks those that are more than a label.
with sorted as (
    select *, length(text) > $max_length or text in (from short_replies) as is_reply from said
    where not is_error and not has_options and text is not null
)

select task_class, model, n, is_reply, case when not is_reply then text end as text from sorted
