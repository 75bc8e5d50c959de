-- One row per answer that is too short to be surely a reply, and is more than three plain words.
select distinct text from said
where length(text) <= $max_length and not regexp_full_match(text, '[[:alnum:]]+( [[:alnum:]]+){0,2}')
