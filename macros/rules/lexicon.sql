{# Inside a quoted pattern, this matches any entry of the seeds with this role. DuckDB makes one constant of it. #}
{% macro any_of(role) -%}
    ' || rules.any_{{ role }}() || '
{%- endmacro %}


{# Lists the entries longest first, so that `sept` is tried before `sep`. An unknown role or a broken pattern fails. #}
{% macro lexicon_query() -%}
    {%- set word_roles = 'stop synonym kind qualifier label abbreviation unit month number tens ordinal scale yes no '
        ~ 'side answer_label verdict_label result_label score_label question_label reason_label' -%}
    {%- set phrase_roles = 'refusal bare_refusal apology guess unreadable final_answer filler aside contrast '
        ~ 'asks_year asks_date asks_quantity asks_yes_no option_noun praise pick '
        ~ 'no_option verdict letter_cue output_cue placeholder conclusion decimal_comma' -%}
    with words as (
        select
            {{ known_role(word_roles, 'rule_words') }} as role,
            {{ fold_script('lower(trim(word))') }} as word,
            {{ fold_script('lower(trim(value))') }} as value
        from {{ seed_file('rule_words') }}
        where trim(word) <> ''
    ),
    phrases as (
        select
            {{ known_role(phrase_roles, 'rule_phrases') }} as role,
            {# Without an escape such as \S, nothing in a pattern depends on its case. #}
            if(contains(pattern, '\'), trim(pattern), lower(trim(pattern))) as written,
            {{ fold_script('written') }} as folded,
            unnest(list_distinct([folded, {{ without_contractions('folded') }}])) as phrase
        from {{ seed_file('rule_phrases') }}
        where trim(pattern) <> '' and regexp_matches('', pattern) is not null
    ),
    entries as (
        select role, word, regexp_escape(word) as pattern, value from words
        union all
        {# A phrase ends at a word's edge, which RE2 knows only for ASCII. The macros count on no other captures. #}
        select role, null, concat(
            case when regexp_matches(phrase, '^\(*[a-z]') then '\b' end,
            '(?:', regexp_replace(replace(phrase, '\(', '\x28'), '\((?:\?:)?', '(?:', 'g'), ')',
            case when regexp_matches(phrase, '[a-z+][)?]*$') then '\b' end
        ), null
        from phrases
    )
    select * from entries
    order by length(pattern) desc, pattern, role
{%- endmacro %}


{% macro known_role(roles, seed) -%}
    case when list_contains({{ roles.split() }}, lower(trim(role))) then lower(trim(role))
        else error(concat('{{ seed }}.csv: the role "', role, '" is none of: {{ roles }}'))
    end
{%- endmacro %}


{% macro seed_file(name) -%}
    {%- set path = project_folder() ~ '/seeds/rules/' ~ name ~ '.csv' -%}
    read_csv(
        '{{ path | replace("'", "''") | replace('[', '[[]') | replace('*', '[*]') | replace('?', '[?]') }}',
        header = true, all_varchar = true, delim = ',', quote = '"', escape = '"', null_padding = true,
        strict_mode = false, hive_partitioning = false
    )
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
