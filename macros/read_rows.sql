{#
    One row for each line of the JSONL files of one kind, blank lines included and in file order,
    so that a row's position gives its line. Only files that match their hash are opened.

    fields: name -> type. Returns collection, file, is_blank, is_object and the struct `fields`.
    A field named `metadata` is also a column, with its numbers as they were written.
#}
{% macro read_rows(kind, fields) %}
    {%- set stg_files = ref('stg_files') -%}
    {%- do source('collection_files', kind) -%}
    {%- set files = [] -%}
    {%- if execute and load_relation(stg_files) is not none -%}
        {%- set files = run_query(
            "select collection, file, path, is_gzip, has_returns, longest_line from " ~ stg_files
            ~ " where is_sound and kind = '" ~ kind ~ "' order by path"
        ).rows | list -%}
    {%- endif -%}
    select
        collection,
        file,
        case when fields is null then not regexp_matches(coalesce(text, ''), '\S') else false end as is_blank,
        case
            when fields is null then false
            when starts_with(text, '{') then true
            else regexp_matches(text, '^\s*\{')
        end as is_object,
        {%- if 'metadata' in fields %}
            case when fields.metadata is not null then coalesce(
                case when mended != text then try(text -> '$.metadata') end, fields.metadata
            ) end as metadata,
        {%- endif %}
        fields
    from (
        select *, try(json_transform(mended, {{ sql_text(tojson(fields)) }})) as fields
        {#- In one select with `fields`, DuckDB would work `mended` out twice. #}
        from (
            select *, {{ _mended_json('text', fields) }} as mended
            from (
                select '' as collection, '' as file, '' as text where false
                {%- for _, packed_alike in files | groupby('is_gzip') %}
                    {%- for _, alike in packed_alike | groupby('has_returns') %}
                        union all
                        {{ _lines_of(alike) }}
                    {%- endfor %}
                {%- endfor %}
            )
        )
    )
{% endmacro %}


{# read_json skips blank lines and stops at the first bad one, so lines are read as a CSV of one column. #}
{% macro _lines_of(files) %}
    select
        [{% for file in files %}{{ sql_text(file.collection) }}, {% endfor %}][file_index::integer + 1] as collection,
        [{% for file in files %}{{ sql_text(file.file) }}, {% endfor %}][file_index::integer + 1] as file,
        -- Files joined end to end have byte-order marks in the middle.
        case when starts_with(text, chr(65279)) then text[2:] else text end as text
    from read_csv(
        -- Readers take paths as globs.
        [{% for file in files %}{{ sql_text(modules.re.sub('([\\[*?])', '[\\1]', file.path)) }}, {% endfor %}],
        columns = {'text': 'varchar'}, header = false, auto_detect = false, strict_mode = false,
        delim = chr(1), quote = '', escape = '', hive_partitioning = false,
        {#- If a file mixes CRLF and LF, the CRLF reader numbers its lines correctly only on one thread. #}
        {{ "new_line = '\\r\\n', parallel = false" if files[0].has_returns else "new_line = '\\n'" }},
        compression = '{{ "gzip" if files[0].is_gzip else "none" }}',
        {%- set longest_line = files | map(attribute='longest_line') | max | int %}
        {#- A thread reads a quarter of a buffer at a time, and where that fills no row group, the rows are stored twice.
            But each packed file that is open takes a whole buffer, however small it is. #}
        max_line_size = {{ longest_line }},
        buffer_size = {{ 4 * longest_line if files[0].is_gzip else [16 * longest_line, 64 * 2 ** 20] | max }}
    )
{% endmacro %}


{#
    DuckDB's JSON reader turns the number 1.50 into 1.5, reads NaN as text and refuses half a surrogate pair.
    In the few lines that hold one, numbers are quoted, NaN becomes blank and the half character goes.
#}
{% macro _mended_json(line, fields) -%}
    {%- set spelled = fields | reject('in', ['confidence', 'difficulty', 'metadata']) | join('|') -%}
    case
        {#- This quick test lets most lines skip the slower one below. #}
        when not regexp_matches({{ line }}, ':\s*(?:[\[N]|-?\d+[.eE])') and not contains({{ line }}, '\u') then {{ line }}
        when regexp_matches({{ line }}, '"({{ spelled }})"\s*:\s*(\[[^\]]*)?-?\d+[.eE]|:\s*NaN|\\u[dD][89a-fA-F]')
            then regexp_replace(
                regexp_replace(
                    {{ line }}, '(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w', '\1', 'g'
                ),
                '"((?:[^"\\]|\\.)*)"|(-?\d[\d.eE+-]*)|NaN', '"\1\2"', 'g'
            )
        else {{ line }}
    end
{%- endmacro %}


{# A staged row's place in its table. `data_issues` turns it into a line number. #}
{% macro position(alias=none) -%}
    {{ alias ~ '.' if alias }}rowid
{%- endmacro %}


{# The text, or null if it is blank. The first test lets nearly every text skip the slower `trim`. #}
{% macro unless_blank(text) -%}
    case when {{ text }} >= '!' then {{ text }} when trim({{ text }}) != '' then {{ text }} end
{%- endmacro %}


{# One of a fixed set of words, however it was capitalised. #}
{% macro keyword(text) -%}
    nullif(lower(trim({{ text }})), '')
{%- endmacro %}


{# A JSON string, number or list as a list of its texts that are not blank; null if there is none. #}
{% macro text_list(json) -%}
    nullif(
        list_filter(
            case when json_type({{ json }}) = 'ARRAY' then {{ json }} ->> '$[*]' else [{{ json }} ->> '$'] end,
            lambda item: trim(item) != ''
        ),
        []
    )
{%- endmacro %}


{# The column `name` as a number, and `unreadable_name`: its text where that is no finite number. #}
{% macro number_columns(name, type='double') -%}
    {%- set number = 'try_cast(fields.' ~ name ~ ' as double)' -%}
    {%- set is_number = 'isfinite(' ~ number ~ ')' if type == 'double' else number ~ ' = try_cast(' ~ number ~ ' as integer)' -%}
    case when {{ is_number }} then {{ number }}::{{ type }} end as {{ name }},
    case
        when not coalesce({{ is_number }}, false) then {{ unless_blank('fields.' ~ name) }}
    end as unreadable_{{ name }}
{%- endmacro %}
