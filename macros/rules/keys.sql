{#
    An open-form key is `claim ; rest`. The claim is what the reply gives as its answer; the rest is the other
    content words of its opening. A word in brackets is a unit or a kind of thing: `5 (km)`, `ob (river)`.

    Like the other `_steps` macros, this is a chain of CTEs that rewrite `_text` and pass the other columns on.
    `name` holds `source` with `_key`. `source` has a folded `_text` and the columns of `question_steps`.
#}
{% macro key_steps(name, source, lexicon) -%}
    {{ name }}_unmarked as (select * replace ({{ without_markup('_text') }} as _text) from {{ source }}),
    {{ name }}_scaled as (select * replace ({{ standard_magnitudes('_text') }} as _text) from {{ name }}_unmarked),
    {{ name }}_concluded as (
        select * replace ({{ conclusion('_text', '_is_word_problem', '_asks') }} as _text) from {{ name }}_scaled
    ),
    {{ name }}_opening as (
        select * replace (case when strlen(_text) > 1000 then left(_text, 1000) else _text end as _text)
        from {{ name }}_concluded
    ),
    {{ name }}_whole as (
        select *, coalesce(
            {{ yes_or_no('_text', '_asks', lexicon) }}, {{ symbol('_text') }}, {{ formula('_text') }}
        ) as _key
        from {{ name }}_opening
    ),
    {{ word_steps(name ~ '_words', name ~ '_whole', lexicon) }},
    {{ name }}_content as (
        select *, list_filter(_text, lambda word: not regexp_full_match(word, '{{ lexicon.stop }}\.?')) as _content
        from {{ name }}_words
    ),
    {{ name }}_own as (
        {# In a short reply a number or a "not" is the answer, even if the question has it too. #}
        select *, list_filter(_content, lambda word:
            not contains(_echo, ' ' || word || ' ') or (len(_content) <= 3 and (word < 'a' or word in ('not', 'or')))
        ) as _own
        from {{ name }}_content
    ),
    {{ name }}_joined as (select *, array_to_string(_own, ' ') as _own_text from {{ name }}_own),
    {{ name }}_chosen as (
        {# Words are dropped only as far as an answer remains. #}
        select * exclude (_content, _own, _own_text) replace (case
            when _asks = 'quantity' and len(_content) > len(_own) and not regexp_matches(_own_text, '\b\d') then _content
            when not regexp_full_match(_own_text, '(?:[\s.!?;*]|{{ lexicon.kind }}\b)*') then _own
            when regexp_matches(array_to_string(_content, ''), '[^\s.!?;*]') then _content
            else _text
        end as _text)
        from {{ name }}_joined
    ),
    {{ name }}_valued as (
        select * replace (
            array_to_string(list_transform(_text, lambda word: {{ standard_word('word', lexicon) }}), ' ') as _text
        )
        from {{ name }}_chosen
    ),
    {{ name }}_clauses as (
        select * replace ({{ rewrite_if('_text', '^[;* ]*;|\\b' ~ lexicon.qualifier ~ ' ', [
            ('^[;* ]*; ?', ''), ('(^| )(' ~ lexicon.qualifier ~ ') ([a-z])', '\\1\\2-\\3'),
        ]) }} as _text)
        from {{ name }}_valued
    ),
    {{ name }}_claimed as (
        select *, coalesce({{ asked_values('_text', '_asks', lexicon) }}, {{ first_clause('_text') }}) as _claim
        from {{ name }}_clauses
    ),
    {{ name }} as (
        select * exclude (_claim) replace (coalesce(_key, case when _claim <> '' then concat_ws(
            ' ; ',
            case _claim when 'first' then '1' when 'second' then '2' else _claim end,
            case
                {# It is for a grader to say whether a sentence means yes or no. #}
                when _asks = 'yes_no' then 'yes no'
                when _claim <> _text then nullif(array_to_string(list_filter(
                    string_split(_text, ' '),
                    lambda word: word not in ('*', ';') and not contains(' ' || _claim || ' ', ' ' || word || ' ')
                )[:60], ' '), '')
            end
        ) end) as _key)
        from {{ name }}_claimed
    )
{%- endmacro %}


{# The first clause, or as much of it as runs from its first bold word to its last. #}
{% macro first_clause(text) -%}
    {%- set clause = "split_part(" ~ text ~ ", ' ;', 1)" -%}
    case when contains({{ text }}, '*') then trim(regexp_replace(
        coalesce(nullif(regexp_extract({{ clause }}, '\* [^*].* \*'), ''), {{ clause }}), ' ?\*', '', 'g'
    )) else {{ clause }} end
{%- endmacro %}


{# Where a year, a date or a quantity is asked for, those in the first clause that has any. Else null. #}
{% macro asked_values(text, asks, lexicon) -%}
    {%- set bound = '(?:\\b(?:over|under|before|after|not) )?' -%}
    {%- set year = bound ~ '(?:\\b\\d+ (?:bc\\b|\\(century\\))|(?:\\B-|\\b)\\d{3,4}s?\\b)(?: or\\b)?' -%}
    {%- set day = bound ~ '\\b(?:\\d+(?:st|nd|rd|th)|\\d+/\\S+|' ~ lexicon.month ~ ')\\b(?: or\\b)?' -%}
    {%- set modifier = '(?:' ~ number_modifiers() ~ ')' -%}
    {%- set number = bound ~ '(?:' ~ modifier ~ ' )?(?:\\B-|\\b)\\d\\S*(?: (?:\\(\\S+\\)|π|(?:bc|or|' ~ modifier ~ ')\\b))*' -%}
    {%- set whole_numbers = 'regexp_replace(' ~ text ~ ", ' \\*|[-\\d]+[.:^+][!-~]+', '', 'g')" -%}
    {# A text of nothing but its value needs no search. #}
    case when case {{ asks }}
        when 'year' then strlen({{ text }}) > 4
        when 'date' then not regexp_full_match({{ text }}, '\d+[a-z]{2} {{ lexicon.month }} \d+')
        when 'quantity' then not regexp_full_match({{ text }}, '[\d.]+(?: \([a-z]+\))?')
    end then nullif(regexp_replace(
        case when {{ asks }} = 'year' then regexp_extract(regexp_replace({{ whole_numbers }}, '\d+/[!-~]+', '', 'g'), '{{ year }}(?: {{ year }})*')
        else split_part(regexp_replace(array_to_string(case
            when {{ asks }} = 'date' then regexp_extract_all({{ whole_numbers }}, '{{ day }}|{{ year }}|;')
            else regexp_extract_all(replace({{ text }}, ' *', ''), '{{ number }}|;')
        end, ' '), '^[; ]+', ''), ' ;', 1) end,
        ' or$', ''
    ), '') end
{%- endmacro %}
