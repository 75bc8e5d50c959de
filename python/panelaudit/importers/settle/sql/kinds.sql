-- One row per kind, with all that is settled.
with typed as (
    select
        own.* replace (
            case
                when n_options is not null or scale is not null then own.answer_type
                else coalesce($answer_type, own.answer_type, case
                    when types.is_stored then case when is_new then types.answer_type end
                    -- A gold that is no number is still compared as text.
                    when types.answer_type != 'number' or regexp_matches(coalesce(gold, '0'), '[0-9[:^ascii:]]')
                        then types.answer_type
                end)
            end as answer_type
        )
    from formed_kinds as own
    left join class_types as types using (task_class)
)

select
    * replace (
        case
            when n_options is null and answer_type in ('number', 'math') then coalesce($tolerance::double, tolerance)
            else tolerance
        end as tolerance,
        -- Under these types, ['a', 'b'] is one value and not two accepted answers.
        case
            when n_options is null and answer_type in ('exact', 'math') and gold_cell is not null
                then '[' || to_json(gold_cell) || ']'
            else gold
        end as gold
    )
from typed
