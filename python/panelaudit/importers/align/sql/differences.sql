-- One row per field in which a statement of the present run differs from its question.
-- Categories are compared only within one tool, since each tool names them in its own way. A request's text is compared
-- only with another request's, since it wraps the question in a prompt.
with compared as (
    select
        new.number, new.id, new.line, old.run as old_run, old.line as old_line,
        [old.output_a, old.output_b] as old_pair,
        unnest([
            {'name': 'category', 'one': old.category, 'other': new.category},
            {'name': 'difficulty', 'one': old.difficulty::varchar, 'other': new.difficulty::varchar},
            {'name': 'twin_id', 'one': old.twin_id, 'other': new.twin_id},
            {'name': 'system_a', 'one': old.system_a, 'other': new.system_a},
            {'name': 'system_b', 'one': old.system_b, 'other': new.system_b},
            {'name': 'text', 'one': old.text, 'other': new.text},
            {'name': 'output', 'one': old.output, 'other': new.output},
            {'name': 'output_a', 'one': old.output_a, 'other': new.output_a},
            {'name': 'output_b', 'one': old.output_b, 'other': new.output_b}
        ], recursive := true),
        new.record is not null as is_found_by_content,
        old.tool = new.tool as is_same_tool,
        (old.tool = $requests) = (new.tool = $requests) as is_same_kind
    from links
    inner join statements as new using (number)
    inner join questions as old on old.number = links.question
    where
        new.record is null
        or old.output != new.output or old.output_a != new.output_a or old.output_b != new.output_b
        or old.system_a != new.system_a or old.system_b != new.system_b
)

select * from compared
where one != other and case
    when name in ('output', 'output_a', 'output_b', 'system_a', 'system_b') then true
    when is_found_by_content then false
    when name = 'text' then is_same_kind
    else is_same_tool
end
order by number, name in ('text', 'output'), name
