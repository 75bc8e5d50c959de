-- One row per line of a questions file.
with lines as (
    {{ read_rows('questions', {
        'question_id': 'varchar', 'task_class': 'varchar', 'question': 'varchar', 'gold': 'json',
        'options': 'json', 'n_options': 'varchar', 'category': 'varchar', 'difficulty': 'varchar',
        'twin_id': 'varchar', 'group_id': 'varchar', 'system': 'varchar', 'answer_type': 'varchar',
        'tolerance': 'varchar', 'scale': 'json', 'position': 'varchar', 'metadata': 'json',
        'output': 'varchar', 'output_a': 'varchar', 'output_b': 'varchar', 'reference': 'varchar',
        'system_a': 'varchar', 'system_b': 'varchar'
    }) }}
),

typed as (
    select
        * exclude (fields),
        {{ unless_blank('fields.question_id') }} as question_id,
        {{ unless_blank('fields.task_class') }} as task_class,
        {{ unless_blank('fields.question') }} as question,
        fields.output,
        fields.output_a,
        fields.output_b,
        fields.reference,
        {{ text_list('fields.gold') }} as golds,
        nullif(fields.options ->> '$[*]', []) as options,
        {{ number_columns('n_options', 'integer') }},
        case
            when json_type(fields.options) != 'ARRAY' then {{ unless_blank("(fields.options ->> '$')") }}
        end as unreadable_options,
        {{ unless_blank('fields.category') }} as category,
        {{ number_columns('difficulty') }},
        {{ unless_blank('fields.twin_id') }} as twin_id,
        {{ unless_blank('fields.group_id') }} as group_id,
        {{ unless_blank('fields.system') }} as system,
        {{ unless_blank('fields.system_a') }} as system_a,
        {{ unless_blank('fields.system_b') }} as system_b,
        {{ keyword('fields.answer_type') }} as given_type,
        {{ number_columns('tolerance') }},
        {{ number_columns('position') }},
        {{ unless_blank("(fields.scale ->> '$')") }} as given_scale,
        try_cast(fields.scale ->> '$[*]' as double[]) as ends
    from lines
)

-- Older collections may use these names for something else, so a value that does not fit is set aside.
select
    * exclude (ends) replace (
        coalesce(n_options, len(options))::integer as n_options,
        case when tolerance >= 0 then tolerance end as tolerance,
        case when tolerance < 0 then tolerance::varchar else unreadable_tolerance end as unreadable_tolerance
    ),
    case when given_type in ('text', 'number', 'math', 'exact') then given_type end as answer_type,
    case when len(ends) = 2 and ends[1] < ends[2] and isfinite(ends[2] - ends[1]) then ends end as scale
from typed
