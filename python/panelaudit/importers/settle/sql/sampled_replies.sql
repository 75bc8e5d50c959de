-- One row per sampled reply of each task class.
with sampled as (
    select position, task_class, row_number() over (partition by task_class order by scattered(place), place) as turn
    from (select position, row_number() over (order by position) as place from answers)
    inner join answers using (position)
    inner join asked using (question)
    inner join stated_kinds using (kind)
    where not has_options and not is_error and (length(text) > $max_length or text in (from short_replies))
    qualify turn <= $most
)

select task_class, turn, text from sampled inner join answers using (position)
