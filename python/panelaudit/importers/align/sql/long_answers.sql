-- One row per answer of the run that is over the limit. Bytes are quicker to count than characters.
select line from stated_answers
where run = $run and strlen(concat(text, reply, explanation)) > $most and length(concat(text, reply, explanation)) > $most
order by position
