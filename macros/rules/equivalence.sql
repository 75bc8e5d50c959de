{#
    'same', 'different' or 'indeterminate', for two answer keys. It is symmetric, and 'same' implies equal keys
    or a shared word. open_form.sql describes a key.
#}
{% macro equivalence(key_a, key_b) -%}
    case
        when {{ key_a }} is null or {{ key_b }} is null then 'different'
        when {{ key_a }} = {{ key_b }} then 'same'
        when not list_has_any(string_split({{ key_a }}, ' '), string_split({{ key_b }}, ' '))
            and not (contains({{ key_a }}, '(') and contains({{ key_b }}, '('))
            then if({{ is_fragment(key_a, key_b) }} or {{ is_fragment(key_b, key_a) }}, 'indeterminate', 'different')
        else list_transform(
            [{'a': {{ key_parts(key_a) }}, 'b': {{ key_parts(key_b) }}}], lambda _pair: {{ relation('_pair.a', '_pair.b') }}
        )[1]
    end
{%- endmacro %}


{# One claim is spelled inside the other key: a plural, a compound (Dykh-Tau, Dykhtau), or a year's decade. #}
{% macro is_fragment(part, whole) -%}
    case
        when regexp_matches({{ part }}, '^[\pL\pM ]{6,}(?:$| ;)')
            then contains(replace({{ whole }}, ' ', ''), replace(split_part({{ part }}, ' ; ', 1), ' ', ''))
        when regexp_matches({{ part }}, '^\d{3}0s') then regexp_matches({{ whole }}, '^\d{4}\b') and left({{ part }}, 3) = left({{ whole }}, 3)
        else false
    end
{%- endmacro %}


{% macro key_parts(key) -%}
    {%- set marks = 'not|or|bc|over|under|before|after' -%}
    {%- set months = 'january|february|march|april|may|june|july|august|september|october|november|december' -%}
    list_transform(
        [{
            'head': string_split(split_part({{ key }}, ' ; ', 1), ' '),
            'claim': case when contains({{ key }}, '(') and not regexp_matches({{ key }}, '^(?:\(\pL+\) ?)+(?:$|; )')
                then regexp_replace(' ' || {{ key }}, ' \(\pL+\)', '', 'g') else ' ' || {{ key }}
            end || ' '
        }],
        lambda _parsed: {
            'claim': split_part(_parsed.claim, '; ', 1),
            'rest': split_part(_parsed.claim, ' ;', 2),
            'core': string_split(trim(split_part(_parsed.claim, '; ', 1)), ' '),
            'words': list_filter(string_split(trim(_parsed.claim), ' '), lambda _word: not regexp_full_match(_word, '{{ marks }}')),
            'kinds': list_filter(_parsed.head, lambda _word: regexp_full_match(_word, '\(\pL+\)')),
            'marks': list_filter(_parsed.head, lambda _word: regexp_full_match(_word, '{{ marks }}')),
            'numbers': list_filter(_parsed.head, lambda _word: regexp_full_match(_word, '-?\d[^/]*|{{ months }}'))
        }
    )[1]
{%- endmacro %}


{% macro relation(a, b) -%}
    case
        when {{ a }}.numbers <> [] and {{ b }}.numbers <> []
            and not list_has_all({{ a }}.numbers, {{ b }}.numbers) and not list_has_all({{ b }}.numbers, {{ a }}.numbers)
            then case
                when list_has_all({{ a }}.words[:8], {{ b }}.numbers) or list_has_all({{ b }}.words[:8], {{ a }}.numbers) then 'indeterminate'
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
        {# Two short claims are rivals, whatever stray word the rest of a reply shares with the other. #}
        when greatest(len({{ a }}.core), len({{ b }}.core)) <= 2 and not list_has_any({{ a }}.core, {{ b }}.core)
            and not list_has_all({{ a }}.words, {{ b }}.core) and not list_has_all({{ b }}.words, {{ a }}.core) then 'different'
        when {{ a }}.core = ['not'] || {{ b }}.core or {{ b }}.core = ['not'] || {{ a }}.core then 'different'
        when {{ kinds_clash(a, b) }} then 'indeterminate'
        when ({{ a }}.core = {{ b }}.core and len({{ a }}.core) <= 4) or {{ is_within(a, b) }} or {{ is_within(b, a) }} then 'same'
        else 'indeterminate'
    end
{%- endmacro %}


{% macro kinds_clash(a, b) -%}
    (not list_has_all({{ a }}.kinds, {{ b }}.kinds) and not list_has_all({{ b }}.kinds, {{ a }}.kinds))
{%- endmacro %}


{#
    A bare number is within a claim only if that has no other; a day and a month are no rivals to a year.
    Words are within a claim, or within the rest if the claim is too long to be a rival answer.
#}
{% macro is_within(part, whole) -%}
    case
        when {{ part }}.core = {{ part }}.numbers or {{ part }}.marks <> []
            then {{ part }}.marks = {{ whole }}.marks and contains({{ whole }}.claim, {{ part }}.claim)
            and not regexp_matches(replace({{ whole }}.claim, {{ part }}.claim, ' '), ' (?:{{ number_modifiers() }}) ') and (
                regexp_matches({{ part }}.claim, '\d[a-z]{2} ')
                or list_has_all({{ part }}.numbers, list_filter({{ whole }}.numbers, lambda _word: not regexp_matches(_word, '[a-z]{2}$')))
            )
        when not regexp_matches(replace({{ part }}.claim, ' ', ''), '.{4}|\p{Han}.|\p{Hangul}.|[+#]$') then false
        {# Two replies may open with the same preamble and go on to different answers. #}
        when len({{ part }}.core) > 4 and {{ part }}.rest <> '' and {{ whole }}.rest <> '' then false
        else {{ asserts(whole ~ '.claim', part ~ '.claim') }}
            or (len({{ part }}.core) = 2 and {{ asserts('regexp_replace(' ~ whole ~ ".claim, ' [a-z] ', ' ', 'g')", part ~ '.claim') }})
            or ({{ part }}.rest = '' and len({{ whole }}.core) > 2 and {{ asserts(whole ~ '.rest', part ~ '.claim') }})
    end
{%- endmacro %}


{# `text` holds `words`, and neither denies them nor offers them as one of several. #}
{% macro asserts(text, words) -%}
    (contains({{ text }}, {{ words }}) and not regexp_matches(
        replace({{ text }}, {{ words }}, ' @ '), '\b(?:not|or)(?: \S+){0,2} @|@(?: \S+)? or\b|@ not\b|\b(?:before|after) @'
    ))
{%- endmacro %}
