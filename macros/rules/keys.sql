{#
    An open-form key is `claim ; rest`. The claim is what the reply gives as its answer; the rest is the other
    content words of its opening. A word in brackets is a unit or a kind of thing: `5 (km)`, `ob (river)`.

    Like the other `_steps` macros, this is a chain of CTEs that rewrite `_text` and pass the other columns on.
    `name` holds `source` with `_key`. `source` has a folded `_text` and the columns of `question_steps`.
#}
{% macro key_steps(name, source) -%}
    {{ own_word_steps(name ~ '_said', source) }},
    {{ wording_steps(name, name ~ '_said') }}
{%- endmacro %}


{# The first half needs the question. It turns `_text` into the list of words that answer it, or sets `_key` at once. #}
{% macro own_word_steps(name, source) -%}
    {{ in_turn(name ~ '_scaled', source, ['without_markup', 'standard_magnitudes']) }},
    {{ name }}_concluded as (
        select * replace (rules.conclusion(_text, is_word_problem, asks) as _text) from {{ name }}_scaled
    ),
    {{ name }}_opening as (
        select * replace (case when strlen(_text) > 1000 then left(_text, 1000) else _text end as _text)
        from {{ name }}_concluded
    ),
    {{ name }}_whole as (
        select *, case
            when form != 'number' then coalesce(rules.yes_or_no(_text, if(form = 'math', 'unknown', asks)), rules.symbol(_text), rules.formula(_text))
        end as _key
        from {{ name }}_opening
    ),
    {{ word_steps(name ~ '_words', name ~ '_whole') }},
    {{ name }}_owned as (
        select *, rules.with_marked_owner(_text, owner, echo) as _marked from {{ name }}_words
    ),
    {{ name }}_marked as (
        select * replace (
            case when form = 'text' and asks = 'thing' then rules.with_marked_series(_marked, echo) else _marked end as _marked
        )
        from {{ name }}_owned
    ),
    {{ name }}_content as (
        select * exclude (_marked), list_filter(_marked, lambda word: not regexp_full_match(word, '{{ any_of('stop') }}\.?')) as _content
        from {{ name }}_marked
    ),
    {{ name }}_own as (
        {# In a short reply a number or a "not" is the answer, even if the question has it too. #}
        select *, list_filter(_content, lambda word:
            case
                {#- This quick test lets most words skip the slower one below. #}
                when form = 'number' or not contains(echo, word) then true
                else not contains(echo, concat(' ', word, ' ')) or (len(_content) <= 3 and (word < 'a' or word in ('not', 'or')))
            end
        ) as _own
        from {{ name }}_content
    ),
    {{ name }}_joined as (select *, array_to_string(_own, ' ') as _own_text from {{ name }}_own),
    {{ name }}_kept as (
        {# Words are dropped only as far as an answer remains. #}
        select * exclude (_content, _own, _own_text) replace (case
            when asks = 'quantity' and len(_content) > len(_own) and not regexp_matches(_own_text, '\b\d') then _content
            when not regexp_full_match(_own_text, '(?:[\s.!?;*]|{{ any_of('kind') }}\b)*') then _own
            when regexp_matches(array_to_string(_content, ''), '[^\s.!?;*]') then _content
            else _text
        end as _text)
        from {{ name }}_joined
    ),
    {{ name }} as (
        select * replace (list_transform(_text, lambda word: replace(word, chr(1), '')) as _text) from {{ name }}_kept
    )
{%- endmacro %}


{# The second half, which needs only `asks`, `form` and `tolerance`. #}
{% macro wording_steps(name, source) -%}
    {{ name }}_valued as (
        select * replace (
            array_to_string(list_transform(_text, lambda word: rules.standard_word(word)), ' ') as _text
        )
        from {{ source }}
    ),
    {{ name }}_clauses as (
        select * replace ({{ rewrite_if('_text', '^[;* ]*;|\\b' ~ any_of('qualifier') ~ ' ', [
            ('^[;* ]*; ?', ''), ('(^| )(' ~ any_of('qualifier') ~ ') ([a-z])', '\\1\\2-\\3'),
        ]) }} as _text)
        from {{ name }}_valued
    ),
    {{ name }}_claimed as (
        select *, coalesce(rules.asked_values(_text, if(form = 'number', 'quantity', asks)), rules.first_clause(_text)) as _claim
        from {{ name }}_clauses
    ),
    {{ name }}_worded as (
        select * replace (coalesce(_key, case when _claim <> '' then concat_ws(
            ' ; ',
            case _claim when 'first' then '1' when 'second' then '2' else _claim end,
            case
                {# It is for a grader to say whether a sentence means yes or no. #}
                when asks = 'yes_no' then 'yes no'
                when _claim <> _text then nullif(array_to_string(list_filter(
                    string_split(_text, ' '),
                    lambda word: word not in ('*', ';') and not contains(' ' || _claim || ' ', ' ' || word || ' ')
                )[:60], ' '), '')
            end
        ) end) as _key)
        from {{ name }}_claimed
    ),
    {{ name }} as (
        select * exclude (_claim) replace (rules.number_key(_key, form, tolerance) as _key) from {{ name }}_worded
    )
{%- endmacro %}
