-- One row per statement that may have no id, or be over a limit. The JSON of a list is longer than its texts.
select line, id, text, options, gold, n_options
from statements
where
    n_options > $max_options
    or not regexp_matches(coalesce(id, ''), '[\pL\pN]')
    or coalesce(strlen(text), 0) + coalesce(strlen(options), 0) + coalesce(strlen(gold), 0) > $max_characters
order by number
