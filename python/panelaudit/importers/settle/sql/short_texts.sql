-- One row per short answer that may still be a reply and not a label, since it is more than three plain words.
select distinct text from said
where length(text) <= $max_length and not regexp_full_match(text, '[[:alnum:]]+( [[:alnum:]]+){0,2}')
