{#
    Fills `lexicon` from the seeds: `lexicon.stop` is a regular expression for any entry of the role `stop`, and
    `lexicon.value_of.unit` maps each unit to its value.

    The lists go into the SQL as constants, since DuckDB compiles any other pattern again for every row. They are
    read from the seeds' files, so that a compile or a unit test, where no seed is loaded, has the same rules.
#}
{% macro load_lexicon(lexicon) -%}
    {%- do lexicon.update(value_of={}) -%}
    {%- if execute -%}
        {%- set entries = {} -%}
        {%- for role, word, pattern, value in run_query(lexicon_query()) -%}
            {%- do entries.setdefault(role, []).append(pattern | replace("'", "''")) -%}
            {%- do lexicon.value_of.setdefault(role, {}).update({word: value}) if value -%}
        {%- endfor -%}
        {%- for role, patterns in entries.items() -%}
            {%- do lexicon.update({role: '(?:' ~ patterns | join('|') ~ ')'}) -%}
        {%- endfor -%}
    {%- endif -%}
{%- endmacro %}


{# Longest first, so that `sept` is tried before `sep`. #}
{% macro lexicon_query() -%}
    with words as (
        select role, {{ fold_script('lower(trim(word))') }} as word, lower(trim(value)) as value
        from {{ seed_file('rule_words') }}
    ),
    entries as (
        select role, word, regexp_escape(word) as pattern, value from words
        union all
        {# A phrase ends at a word's edge; RE2 knows such edges only for ASCII. #}
        select role, null, concat(
            case when regexp_matches(pattern, '^\(*[a-z]') and strlen(pattern) = length(pattern) then '\b' end,
            {# No group may capture: the macros count their own. #}
            '(?:', pattern.replace('\(', '\x28').regexp_replace('\((?:\?:)?', '(?:', 'g'), ')',
            case when regexp_matches(pattern, '[a-z+][)?]*$') then '\b' end
        ), null
        from {{ seed_file('rule_phrases') }}
    )
    select trim(role), word, pattern, value from entries
    where role is not null and pattern <> ''
    order by length(pattern) desc, pattern, role
{%- endmacro %}


{% macro seed_file(name) -%}
    {%- set path = (invocation_args_dict.get('project_dir') or '.') ~ '/seeds/rules/' ~ name ~ '.csv' -%}
    read_csv(
        '{{ path | replace("'", "''") | replace('[', '[[]') | replace('*', '[*]') | replace('?', '[?]') }}',
        header = true, all_varchar = true, delim = ',', quote = '"', escape = '"', null_padding = true,
        hive_partitioning = false
    )
{%- endmacro %}


{# The value that the seed gives `word` under one of `roles`; null if none. #}
{% macro word_value(word, lexicon, roles) -%}
    map {
        {%- for role in roles %}{% for entry, value in lexicon.value_of.get(role, {}).items() -%}
            '{{ entry | replace("'", "''") }}': '{{ value | replace("'", "''") }}', {% endfor %}{% endfor -%}
        '': null}[{{ word }}]
{%- endmacro %}


{# Applies each (pattern, replacement) in turn, everywhere in the text. #}
{% macro rewrite(text, steps) -%}
    {{ 'regexp_replace(' * steps | length }}{{ text }}
    {%- for pattern, replacement in steps %},
        '{{ pattern }}', '{{ replacement }}', 'g')
    {%- endfor %}
{%- endmacro %}


{# The same, for the texts that match `guard`. One test costs a fraction of one rewrite. #}
{% macro rewrite_if(text, guard, steps) -%}
    case when regexp_matches({{ text }}, '{{ guard }}') then {{ rewrite(text, steps) }} else {{ text }} end
{%- endmacro %}
