-- One row per answer of the run that is over the limit. Bytes are quicker to count than characters.
select line from stated_answers
where run = $run and case
    when list_sum([strlen(text), strlen(reply), explanation.n_characters]) > $most
        then length(concat(text, reply)) + coalesce(explanation.n_characters, 0) > $most
end
order by position
