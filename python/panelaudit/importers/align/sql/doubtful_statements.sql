-- One row per statement that may have no id, or be over a limit.
-- A list's JSON is longer than its texts, so Python checks these rows again exactly.
select line, id, concat(text, output, output_a, output_b, reference) as texts, options, gold, n_options
from statements
where
    n_options > $max_options
    or not regexp_matches(coalesce(id, ''), '[\pL\pN]')
    or strlen(concat(texts, options, gold)) > $max_characters
order by number
