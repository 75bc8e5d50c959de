-- One row per verdict in a sample of those in the order BA that have a gold or a rating.
select task_class, options, n_options, coalesce(gold, '[' || to_json(rating) || ']') as known, text
from swapped_answers
inner join (select position, row_number() over (order by position) as place from answers) using (position)
left join (select question, arg_min(text, rater) as rating from ratings group by question) using (question)
where known is not null and text is not null
order by scattered(place), place
limit $most
