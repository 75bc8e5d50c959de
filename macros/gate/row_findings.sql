{#
    Faults that one staged row shows by itself: collection, file, position, rule, message.
    checks: a list of [rule, condition, message].
#}
{% macro row_findings(staged, required, checks=[]) %}
    {%- set all_checks = [] -%}
    {%- for field in required -%}
        {%- do all_checks.append(['missing_field', field ~ ' is null', sql_text('`' ~ field ~ '` is missing')]) -%}
    {%- endfor -%}
    {%- do all_checks.extend(checks) -%}
    select collection, file, position, finding.rule, finding.message
    from (
        select collection, file, {{ position() }} as position, unnest(case
            when not is_object then [{'rule': 'not_json_object', 'message': 'the line is not a JSON object'}]
            else [{% for check in all_checks %}{{ finding(*check) }}, {% endfor %}]
        end) as finding
        from {{ staged }}
        where not is_blank and (not is_object {% for check in all_checks %} or ({{ check[1] }}){% endfor %})
    )
    where finding is not null
{% endmacro %}


{% macro one_of(field, allowed) %}
    {{ return([
        'unknown_' ~ field,
        field ~ " not in ('" ~ allowed | join("', '") ~ "')",
        "format('`" ~ field ~ "` is \"{}\"; it must be one of: " ~ allowed | join(', ') ~ "', " ~ field ~ ")"
    ]) }}
{% endmacro %}


{% macro readable(field, what) %}
    {{ return([
        'invalid_value',
        'unreadable_' ~ field ~ ' is not null',
        "format('`" ~ field ~ "` is \"{}\"; it must be " ~ what ~ "', left(unreadable_" ~ field ~ ", 80))"
    ]) }}
{% endmacro %}


{% macro confidence_in_range() %}
    {{ return([
        'confidence_out_of_range',
        'confidence not between 0 and 100 or unreadable_confidence is not null',
        "format('`confidence` is {}; it must be a number from 0 to 100', coalesce(unreadable_confidence, confidence::varchar))"
    ]) }}
{% endmacro %}


{#
    Finds rows whose key may be repeated, by comparing hashes, since the texts would take far more memory. Sorting is
    faster than grouping here.
#}
{% macro has_repeated_hash(table, columns) -%}
    hash({{ columns }}) in (
        select hashed from (select hash({{ columns }}) as hashed from {{ table }})
        qualify hashed = lag(hashed) over (order by hashed)
    )
{%- endmacro %}


{# Reports each row whose key an earlier row already has. #}
{% macro duplicate_findings(staged, key, among='true') %}
    {%- set columns = key | join(', ') -%}
    select
        collection, file, {{ position() }} as position, 'duplicate_key' as rule,
        format(
            '{% for field in key %}{{ field }} "{}"{{ ", " if not loop.last }}{% endfor %} is already in {}',
            {{ columns }}, first_value(file) over same_key
        ) as message
    from {{ staged }}
    where {{ among }} and {{ key | join(' is not null and ') }} is not null
        and {{ has_repeated_hash(staged, 'collection, ' ~ columns) }}
    window same_key as (partition by collection, {{ columns }} order by {{ position() }})
    qualify row_number() over same_key > 1
{% endmacro %}


{#
    Reports rows whose key is not in `parent`. Only the collections in `whole`, whose files were all read, are checked,
    since an unread file would make false orphans.
#}
{% macro orphan_findings(staged, parent, key, rule, message, whole) %}
    select child.collection, child.file, {{ position('child') }} as position, '{{ rule }}' as rule,
        format('{{ message }}', child.{{ key | join(', child.') }}) as message
    from {{ staged }} as child
    anti join {{ parent }} as parent using (collection, {{ key | join(', ') }})
    where child.{{ key | join(' is not null and child.') }} is not null
        and child.collection in (select collection from {{ whole }})
{% endmacro %}
