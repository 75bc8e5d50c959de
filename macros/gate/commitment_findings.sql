{#
    Faults of the commitment logs, and of the answers and exposures that they bind: collection, file, position,
    rule, message. docs/reference/collecting.md defines the rows. Only collections in `whole` with a log are read.
#}
{% macro commitment_findings(commitments, answers, exposures, files, whole) %}
    select * from (
        with logs as (
            select collection, min(file) as file from {{ files }}
            where kind = 'commitments' and collection in (select collection from {{ whole }})
            group by collection
        ),
        entries as materialized (
            select
                *,
                {{ position() }} as position,
                row_number() over in_order = 1 as is_first,
                lead(file) over in_order is null as is_last,
                lag(link) over in_order as previous_link,
                min(case when kind = 'close' then {{ position() }} end) over whole_log as close_position,
                arg_min(logged_at, case when kind = 'close' then {{ position() }} end) over whole_log as closed_at
            from {{ commitments }}
            where is_object and collection in (select collection from logs)
            window whole_log as (partition by collection), in_order as (partition by collection order by {{ position() }})
        ),
        revealed as materialized (
            {{ _revealed(answers, 'answer', 'null', [
                'answer', 'confidence', "case when is_error then 'error' end", 'grade', 'grader', 'given_key'
            ]) }}
            union all
            {{ _revealed(exposures, 'exposure', 'arm', ['arm', 'shown', 'answer', 'confidence']) }}
        )
        {{ _chain_findings('entries') }}
        union all
        select collection, file, null, 'unclosed_log', 'the log is empty'
        from logs
        where collection not in (select collection from entries)
        union all
        {{ _reveal_findings('entries', 'revealed') }}
        union all
        {{ row_findings(commitments, [], [one_of('kind', ['open', 'answer', 'close', 'exposure'])]) }}
    )
{% endmacro %}


{# Hashes a list of fields. Each is written as its length in bytes, a colon and its text, or as a dash if null. #}
{% macro hash_fields(fields) -%}
    sha256(concat(
        {%- for field in fields %}
            coalesce(strlen(({{ field }})::varchar) || ':' || ({{ field }})::varchar, '-'){{ ',' if not loop.last }}
        {%- endfor %}
    ))
{%- endmacro %}


{# Computes each row's current digest, in the collections that have a commitment log. #}
{% macro _revealed(staged, kind, arm, fields) %}
    select
        collection, file, {{ position() }} as position, '{{ kind }}' as kind, question_id, model, {{ arm }}::varchar as arm,
        {{ hash_fields(['salt', 'question_id', 'model'] + fields) }} as digest
    from {{ staged }}
    where collection in (select collection from logs) and question_id is not null and model is not null
{% endmacro %}


{# A log is one `open`, the answers and a `close`, then any number of runs of exposures, each with its `close`. #}
{% macro _chain_findings(entries) %}
    {%- set link = hash_fields(['previous_link', 'kind', 'version', 'logged_at', 'question_id', 'model', 'arm', 'digest']) -%}
    {%- set checks = [
        ['broken_chain', 'link is distinct from ' ~ link,
            "'the link does not follow from the row before: a row was edited, moved, added or removed'"],
        ['broken_chain', "is_first != (kind is not distinct from 'open')", "'a log has one `open` row, its first'"],
        ['unknown_format', "kind = 'open' and version is distinct from '1'", "'the version of the log must be 1'"],
        ['missing_field', 'kind is null', "'`kind` is missing'"],
        ['invalid_value', "not regexp_full_match(coalesce(logged_at, ''), '\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{6}Z')",
            "'`at` must be a time such as 2026-01-31T09:30:00.000000Z'"],
        ['unclosed_log', "is_last and kind is distinct from 'close'", "'the log does not end with a `close` row'"],
        ['answer_after_close', "kind = 'answer' and (position > close_position or logged_at > closed_at)",
            "'a blind answer was logged after the close'"],
        ['exposure_before_close', "kind = 'exposure' and (position < close_position or logged_at < closed_at)",
            "'an exposure was sent before the blind answers were closed'"],
    ] -%}
    select collection, file, position, finding.rule, finding.message
    from (
        select collection, file, position, unnest([{% for check in checks %}{{ finding(*check) }}, {% endfor %}]) as finding
        from {{ entries }}
    )
    where finding is not null
{% endmacro %}


{# Each row must have exactly one commitment. With two, someone could choose afterwards which one to reveal. #}
{% macro _reveal_findings(entries, revealed) %}
    select
        collection,
        coalesce(revealed.file, entries.file),
        coalesce(revealed.position, entries.position),
        case
            when entries.file is null then 'not_committed'
            when revealed.file is null then 'committed_row_missing'
            else 'commitment_mismatch'
        end,
        concat('the ', kind, ' of model "', model, '" to question "', question_id, '" ') || case
            when entries.file is null then 'is not in the commitment log'
            when revealed.file is null then 'is in the commitment log, but not in the collection'
            else 'is not the one that was committed to'
        end
    from (
        select *, coalesce(arm, '') as in_arm from {{ entries }} where kind in ('answer', 'exposure')
    ) as entries
    full join (select *, coalesce(arm, '') as in_arm from {{ revealed }}) as revealed
        using (collection, kind, question_id, model, in_arm)
    where revealed.file is null or revealed.digest is distinct from entries.digest
{% endmacro %}
