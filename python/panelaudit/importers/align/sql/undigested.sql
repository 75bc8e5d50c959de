-- One row per question that needs a content digest and has none yet. $which says which questions need one.
select number, text, options from questions
where content is null and text is not null and case $which
    when 'positioned' then record is not null
    when 'gaining options' then options is null and number in (
        select question from links inner join statements using (number) where options is not null
    )
    else true
end
