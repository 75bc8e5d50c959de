-- One row per rating that was read, with the number of its question.
select given.* exclude (key), case when $is_long then known.question else coalesce(known.question, key::bigint) end as question
from read_ratings as given
left join question_keys as known using (key)
where not $is_long or known.question is not null
