{#
    'same', 'different' or 'indeterminate', for two answer keys. It is symmetric, and 'same' implies equal keys
    or a shared word. open_form.sql describes a key.
#}
{% macro equivalence(key_a, key_b) -%}
    case
        when {{ key_a }} is null or {{ key_b }} is null then 'different'
        when {{ key_a }} = {{ key_b }} then 'same'
        when not contains({{ key_a }}, ' ') and not contains({{ key_b }}, ' ') then 'different'
        when not list_has_any(string_split({{ key_a }}, ' '), string_split({{ key_b }}, ' '))
            and not (contains({{ key_a }}, '(') and contains({{ key_b }}, '(')) then 'different'
        else list_transform(
            [list_transform([{{ key_a }}, {{ key_b }}], lambda _key: {{ key_parts('_key') }})],
            lambda _two: list_transform([{'a': _two[1], 'b': _two[2]}], lambda _pair: {{ relation('_pair.a', '_pair.b') }})[1]
        )[1]
    end
{%- endmacro %}


{% macro key_parts(key) -%}
    {%- set marks = "('not', 'or', 'bc', 'over', 'under', 'before', 'after')" -%}
    {%- set months = 'january|february|march|april|may|june|july|august|september|october|november|december' -%}
    list_transform([string_split(split_part({{ key }}, ' ; ', 1), ' ')], lambda _words: {
        'core': coalesce(nullif(list_filter(_words, lambda _word: not regexp_full_match(_word, '\(\pL+\)')), []), _words),
        'kinds': list_filter(_words, lambda _word: regexp_full_match(_word, '\(\pL+\)')),
        'marks': list_filter(_words, lambda _word: _word in {{ marks }}),
        'numbers': list_filter(_words, lambda _word: regexp_full_match(_word, '-?\d[^/]*|{{ months }}')),
        'words': list_filter(string_split({{ key }}, ' '), lambda _word: _word not in {{ marks }})
    })[1]
{%- endmacro %}


{% macro relation(a, b) -%}
    case
        when {{ a }}.numbers <> [] and {{ b }}.numbers <> []
            and not list_has_all({{ a }}.numbers, {{ b }}.numbers) and not list_has_all({{ b }}.numbers, {{ a }}.numbers)
            then case
                {# 5 km may be 3.1 miles, and two sentences may differ only in a number beside the point. #}
                when {{ a }}.core = {{ a }}.numbers and {{ b }}.core = {{ b }}.numbers
                    then if({{ kinds_clash(a, b) }}, 'indeterminate', 'different')
                when len(list_filter(list_intersect({{ a }}.core, {{ b }}.core), lambda _word: regexp_matches(_word, '^\pL'))) > 0
                    and least(len({{ a }}.core) - len({{ a }}.numbers), len({{ b }}.core) - len({{ b }}.numbers)) > 1
                    and not list_has_all({{ a }}.core || {{ b }}.numbers, {{ b }}.core)
                    and not list_has_all({{ b }}.core || {{ a }}.numbers, {{ a }}.core) then 'indeterminate'
                else 'different'
            end
        when not list_has_any({{ a }}.core, {{ b }}.words) and not list_has_any({{ b }}.core, {{ a }}.words)
            and {{ a }}.core <> {{ b }}.core then 'different'
        when {{ a }}.core = ['not'] || {{ b }}.core or {{ b }}.core = ['not'] || {{ a }}.core then 'different'
        when {{ kinds_clash(a, b) }} or {{ a }}.marks <> {{ b }}.marks then 'indeterminate'
        when {{ a }}.core = {{ b }}.core or {{ is_within(a, b) }} or {{ is_within(b, a) }} then 'same'
        else 'indeterminate'
    end
{%- endmacro %}


{% macro kinds_clash(a, b) -%}
    (not list_has_all({{ a }}.kinds, {{ b }}.kinds) and not list_has_all({{ b }}.kinds, {{ a }}.kinds))
{%- endmacro %}


{# A bare number is within a claim only if that has no other; a day and a month are no rivals to a year. #}
{% macro is_within(part, whole) -%}
    (
        contains(' ' || array_to_string({{ whole }}.core, ' ') || ' ', ' ' || array_to_string({{ part }}.core, ' ') || ' ')
        and case
            when {{ part }}.core = {{ part }}.numbers then regexp_matches(array_to_string({{ part }}.core, ' '), '\d[a-z]{2} ')
                or list_has_all({{ part }}.numbers, list_filter({{ whole }}.numbers, lambda _word: not regexp_matches(_word, '[a-z]{2}$')))
            else regexp_matches(array_to_string({{ part }}.core, ''), '.{4}|\p{Han}.|\p{Hangul}.|[+#]$')
        end
    )
{%- endmacro %}
