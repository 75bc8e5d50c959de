{#
    An open-form key is `claim ; rest`. The claim is what the reply gives as its answer; the rest is the other
    content words of its opening. A word in brackets is a unit or a kind of thing: `5 (km)`, `ob (river)`.

    These macros expand to chains of CTEs that rewrite the column `_text` and pass every other column on.
#}

{# `name` holds `source` with `_text` as a list of words, and with `.`, `;` and `*` for sentences, asides and bold. #}
{% macro word_steps(name, source, lexicon) -%}
    {%- set aside = '(?:,| -|—) ?' ~ lexicon.aside -%}
    {%- set word = [
        '\\d+~th', '~[a-z]+', '-?\d+(?:\.\d+)?e[-+]?\d+\\b', '-?\d+(?:[.:/^+]-?\d+)*[a-z][a-z\d]*', '-?\d+(?:[.:/^+]-?\d+)*',
        '[\p{Han}\p{Hiragana}]', '(?:[a-z\p{Cyrillic}]\. ?){2,}', lexicon.abbreviation ~ '\.', '[a-z\p{Cyrillic}]\. ',
        '[a-z]{1,2}(?:\+\+|[+#])', '[a-z][a-z\d]*(?:\.\d+)*(?:\^\d)?_?', '[^\PL\p{Han}\p{Hiragana}](?:[^\PL\p{Han}\p{Hiragana}]|\pM)*',
        '[.!?]\s', '\*\*', '[;\n√∞♯♭]', '[☀-➿🌀-🫿]',
    ] | join('|') -%}
    {{ name }}_grouped as (
        select * replace ({{ without_digit_groups('_text') }} as _text) from {{ source }}
    ),
    {{ name }}_plain as (
        select * replace ({{ rewrite_if('_text', lexicon.filler ~ "|[''\\n]|\\b(?:non|anti)-", [
            (lexicon.filler, ' '),
            ("''s\\b|''", ''),
            ('\\b(non|anti)-', '\\1'),
            (':\**\s*\\n', ': '),
            ('\\n+ *(?:[-*•]|\d\d?[.)]) +|^\s*(?:[*•] +|- +(\D)|1[.)] +(\S))|(: +)(?:[-*•]|1[.)]) +', ' , \\1\\2'),
        ]) }} as _text)
        from {{ name }}_grouped
    ),
    {{ name }}_counted as (
        select * replace ({{ spelled_numbers_in_digits('_text', lexicon) }} as _text) from {{ name }}_plain
    ),
    {{ name }}_dated as (
        select * replace ({{ standard_dates('_text', lexicon) }} as _text) from {{ name }}_counted
    ),
    {{ name }}_measured as (
        select * replace (
            case when regexp_matches(_text, '\d') then {{ standard_quantities('_text', lexicon) }} else _text end as _text
        )
        from {{ name }}_dated
    ),
    {{ name }}_parted as (
        select * replace ({{ rewrite_if('_text', '[(—:]|' ~ aside ~ '|' ~ lexicon.contrast ~ '| because ', [
            ('(\w[[:punct:]\s]*)' ~ lexicon.contrast ~ ' (?:[^.,;\\n]|[.,]\d)*', '\\1'),
            ('\(((?:or|not) [^()]*|[^()]*[\d,;][^()]*|[^()]{32,})\)((?:[^.;(\\n]|\.\S)*)', '\\2 ;\\1;'),
            (', ((?:the|an?|also|which|located|or) [^,.;]*),( (?:is|was|were|are|has|had|\w+s|\w+ed) (?:[^.;\\n]|\.\S)*)', '\\2 ;\\1;'),
            ('(\d\** [a-z]+\**):', '\\1;'),
            (aside ~ '|—| because ', ';\\0'),
        ]) }} as _text)
        from {{ name }}_measured
    ),
    {{ name }} as (
        {# `_` shields a letter or a symbol that is spelled like a stop word: vitamin A, "the symbol is As". #}
        select * replace (regexp_extract_all({{ rewrite_if('_text', '\\b[a-z]{1,2}[[:punct:]\s]*(?:$|[.,;])|\\ba (?:major|minor)|' ~ lexicon.label ~ ' a\\b', [
            ('\\b(' ~ lexicon.label ~ ' a)\\b|\\b(is [[:punct:]\s]*(?:[a-z]{2}|[ai]))([[:punct:]\s]*$|\**[,;]|\**\.\s+(?:it|the|this)\\b)|( a)([[:punct:]\s]*$|[,;]| major| minor)', '\\1\\2\\4_\\3\\5'),
            ('([a-z]{3}) i([[:punct:]\s]*$|\**[,;]|\**\.\s+(?:s?he|it|the|this)\\b)', '\\1 1\\2'),
        ]) }}, '{{ word }}') as _text)
        from {{ name }}_parted
    )
{%- endmacro %}


{# `name` holds `source` with `_key`. `source` has a folded `_text`, and `_asks`, `_echo` and `_is_word_problem`. #}
{% macro key_steps(name, source, lexicon) -%}
    {%- set number = '(?:(?:over|under|before|after|not|' ~ number_modifiers() ~ ') )?-?\d\S*(?: (?:\(\S+\)|π|(?:bc|or|' ~ number_modifiers() ~ ')\\b))*' -%}
    {%- set year = '(?:(?:before|after|not) )?\\b(?:\d{3,4}s?\\b(?: bc\\b)?|\d+ (?:bc\\b|\(century\)))(?: or\\b)?' -%}
    {{ name }}_unmarked as (
        select * replace ({{ standard_magnitudes('_text') }} as _text)
        from (select * replace ({{ without_markup('_text') }} as _text) from {{ source }})
    ),
    {{ name }}_concluded as (
        select * replace (left({{ conclusion('_text', '_is_word_problem', '_asks') }}, 1000) as _text) from {{ name }}_unmarked
    ),
    {{ name }}_whole as (
        select
            *,
            case
                when _asks in ('yes_no', 'unknown') and regexp_matches(_text, '^[\s*"'']*{{ lexicon.yes }}(?:$|[*"]* ?[-.,;:!(—\n]|[*"]+$| (?:it|he|she|they|because)\b)')
                    or regexp_matches(_text, '^[\s*"'']*{{ lexicon.yes }}[\s*"''.!]*$') then 'yes'
                when _asks in ('yes_no', 'unknown') and regexp_matches(_text, '^[\s*"'']*{{ lexicon.no }}(?:$|[*"]*(?:[,;:!(—\n]|\. \D| [-(—])| (?:it|he|she|they|because)\b)')
                    or regexp_matches(_text, '^[\s*"'']*{{ lexicon.no }}[\s*"''.!]*$') then 'no'
                when regexp_matches(_text, '^\s*(?:[+*/^=<>%&|@#$~-]{1,3}|(?:a|b|ab|o|c|d)[-+])\s*$')
                    and not regexp_matches(_text, '^\s*(?:[*#]{2,}|-{2,})\s*$') then trim(_text, e' \n\t\r')
                else {{ formula('_text') }}
            end as _key
        from {{ name }}_concluded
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
    {{ name }}_chosen as (
        select * exclude (_content, _own) replace (list_transform([array_to_string(_own, ' ')], lambda own: case
            when _asks = 'quantity' and not regexp_matches(own, '(?:^| )-?\d') then _content
            when not regexp_full_match(own, '(?:[ .!?;*\n]|{{ lexicon.kind }}\b)*') then _own
            when regexp_matches(array_to_string(_content, ''), '[^ .!?;*\n]') then _content
            else _text
        end)[1] as _text)
        from {{ name }}_own
    ),
    {{ name }}_valued as (
        select * replace (array_to_string(list_transform(_text, lambda word: {{ standard_word('word', lexicon) }}), ' ') as _text)
        from {{ name }}_chosen
    ),
    {{ name }}_clauses as (
        select * replace (list_filter(
            regexp_split_to_array(
                regexp_replace(_text, '\b({{ lexicon.qualifier }}) (\pL)', '\1-\2', 'g'), ' ?[.;](?: |$)'
            ),
            lambda clause: regexp_matches(clause, '[^ *]')
        ) as _text)
        from {{ name }}_valued
    ),
    {{ name }}_claimed as (
        select *, coalesce(
            case _asks
                when 'year' then {{ first_values('_text', '(?:' ~ year ~ ')(?: (?:' ~ year ~ '))*', 1) }}
                when 'date' then {{ first_values('_text', '(?:(?:before|after|not) )?(?:\d+(?:st|nd|rd|th)|\d+/\S+|' ~ lexicon.month ~ ')\\b(?: or\\b)?|' ~ year) }}
                when 'quantity' then {{ first_values('_text', number) }}
            end,
            case when contains(_text[1], '*') then nullif(regexp_extract(_text[1], '\* ([^*].*) \*', 1), '') end,
            _text[1]
        ) as _claim
        from {{ name }}_clauses
    ),
    {{ name }} as (
        select * exclude (_claim) replace (coalesce(_key, concat_ws(
            ' ; ',
            {{ rewrite_if('_claim', '\*|\\bor$|^first$|^second$', [('\* | \*|\*', ''), (' or$', ''), ('^first$', '1'), ('^second$', '2')]) }},
            case
                {# It is for a grader to say whether a sentence means yes or no. #}
                when _asks = 'yes_no' and _claim is not null then 'yes no'
                when len(_text) > 1 or _claim <> _text[1] then nullif(array_to_string(list_filter(
                    string_split(array_to_string(_text, ' '), ' '),
                    lambda word: word <> '*' and not contains(' ' || _claim || ' ', ' ' || word || ' ')
                )[:60], ' '), '')
            end
        ).nullif('')) as _key)
        from {{ name }}_claimed
    )
{%- endmacro %}


{% macro standard_word(word, lexicon) -%}
    case
        when regexp_full_match({{ word }}, '[a-z]+') then case
            when regexp_full_match({{ word }}, '{{ lexicon.kind }}') then '(' || {{ word_value(word, lexicon, ['kind']) }} || ')'
            when regexp_full_match({{ word }}, '{{ lexicon.synonym }}') then {{ word_value(word, lexicon, ['synonym']) }}
            else {{ word }}
        end
        when regexp_matches({{ word }}, '^-?\d') then {{ number_value(word) }}
        when {{ word }} = '**' then '*'
        when regexp_matches({{ word }}, '^[.!?\n]') then '.'
        when {{ word }}[1] = '~' then coalesce(
            {{ word_value(word ~ '[2:]', lexicon, ['month']) }}, '(' || {{ word_value(word ~ '[2:]', lexicon, ['unit']) }} || ')', {{ word }}[2:]
        )
        else list_transform([regexp_replace({{ word }}, '\.( |$)|\.(\D)|_', '\2', 'g')], lambda bare: coalesce(
            '(' || {{ word_value('bare', lexicon, ['kind']) }} || ')', {{ word_value('bare', lexicon, ['synonym']) }}, bare
        ))[1]
    end
{%- endmacro %}


{# The values in the first clause that has any. #}
{% macro first_values(clauses, value, most=20) -%}
    nullif(array_to_string(regexp_extract_all(
        replace(list_filter({{ clauses }}, lambda clause: regexp_matches(clause, '(?:^| )(?:{{ value }})'))[1], ' *', ''),
        '(?:^|\b| )({{ value }})', 1
    )[:{{ most }}], ' '), '')
{%- endmacro %}


{#
    `name` holds each open-form question with what its answers' keys depend on. `_echo` is the words that an
    answer would only repeat: those of the sentence that asks, but for the alternatives it offers, and all numbers.
#}
{% macro question_steps(name, questions, lexicon) -%}
    {{ name }}_folded as (
        select question_key, golds, trim({{ fold_script('lower(question)') }}) as _question
        from {{ questions }}
        where n_options is null
    ),
    {{ name }}_asking as (
        select *, {{ without_contractions('_text') }} as _asking
        from (
            select *, case when length(_question) <= 200 then _question else coalesce(
                regexp_extract_all(_question, '(?:[^.?!\n]|\.\S){8,}\?')[-1],
                regexp_extract_all(_question, '(?:[^.?!\n]|\.\S){8,}')[-1]
            ).trim().right(600) end as _text
            from {{ name }}_folded
        )
    ),
    {{ name }}_typed as (
        select
            question_key,
            golds,
            case
                when coalesce(_asking, '') = '' then 'unknown'
                when regexp_matches(_asking, '{{ lexicon.asks_year }}') then 'year'
                when regexp_matches(_asking, '{{ lexicon.asks_quantity }}') then 'quantity'
                when regexp_matches(_asking, '{{ lexicon.asks_date }}')
                    and not regexp_matches(_asking, ', (?:what|who|which|where)\b') then 'date'
                when regexp_matches(_asking, '{{ lexicon.asks_yes_no }}')
                    and not regexp_matches(replace(replace(_asking, 'yes or no', ''), 'true or false', ''), '\b(?:or|what|who|which|where|how|name|tell)\b') then 'yes_no'
                when regexp_matches(_asking, '\b(?:what|who|whom|whose|which|where|how|why|name)\b') then 'thing'
                else 'unknown'
            end as _asks,
            coalesce(_asks = 'quantity' and regexp_matches(_question, '\d[^\d]* [^\d]*\d|\d[-+*/^]\d'), false) as _is_word_problem,
            concat_ws(
                ' ',
                regexp_replace(_asking, '(?:[^\s,:;?]+ ){0,2}[^\s,:;?]+,? or(?: [^\s,:;?]+){1,3}', ' ', 'g'),
                case when _asking <> _question then array_to_string(regexp_extract_all(_question, '\d+(?:[.,]\d+)*')[:50], ' ; ') end
            ) as _text
        from {{ name }}_asking
    ),
    {{ word_steps(name ~ '_words', name ~ '_typed', lexicon) }},
    {{ name }} as (
        select * exclude (_text), ' ' || array_to_string(list_transform(
            list_filter(_text, lambda word: regexp_matches(word, '^-?[\pL\pN]') and not regexp_full_match(word, '{{ lexicon.stop }}')),
            lambda word: case when regexp_full_match(word, '[a-z]{4,}')
                then regexp_replace(word, '^([a-z]{3,}?)(?:ing|ed|es|e|s)?$', '\0 \1s \1es \1ed \1ing') || ' ' || rtrim(word, 's')
                else word
            end
        ), ' ') || ' ' as _echo
        from {{ name }}_words
    )
{%- endmacro %}
