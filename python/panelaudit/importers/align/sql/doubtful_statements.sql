-- One row per statement that may have no id, or be over a limit. The JSON of a list is longer than its texts.
select line, id, concat(text, output, output_a, output_b, reference) as texts, options, gold, n_options
from statements
where
    n_options > $max_options
    or not regexp_matches(coalesce(id, ''), '[\pL\pN]')
    or strlen(concat(texts, options, gold)) > $max_characters
order by number
