-- The seeds as stored functions: `any_stop()` is a pattern for any entry of the role `stop`, and `unit_of(word)` is a
-- unit's value. They are constants, since DuckDB compiles any other pattern again for every row. The seeds' files
-- are read, and not their tables, so that Python can make the same functions without dbt.
-- depends_on: {{ ref('rule_words') }}, {{ ref('rule_phrases') }}
{% set patterns, values = {}, {} %}
{% for role, word, pattern, value in (run_query(lexicon_query()).rows if execute else []) %}
    {%- do patterns.setdefault(role, []).append(pattern) %}
    {%- do values.setdefault(role, {}).update({word: value}) if value %}
{%- endfor %}

create or replace macro rules.without_accents(text) as {{ without_accents('text') }};

create or replace macro rules.fold_script(text) as {{ fold_script('text') }};

create or replace macro rules.without_contractions(text) as {{ without_contractions('text') }};

{% for role, listed in patterns.items() %}
    create or replace macro rules.any_{{ role }}() as {{ sql_text('(?:' ~ listed | join('|') ~ ')') }};
{% endfor %}

{% for role, listed in values.items() %}
    create or replace macro rules.{{ role }}_of(word) as map {
        {%- for entry, value in listed.items() %}
            {{ sql_text(entry) }}: {{ sql_text(value) }},
        {%- endfor %}
        '': null
    }[word];
{% endfor %}
