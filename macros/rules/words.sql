{# `name` holds `source` with `_text` as a list of words, among them the marks of sentences, asides and bold. #}
{% macro word_steps(name, source, lexicon) -%}
    {# The steps for numbers cut the text at chr(1). #}
    {{ name }}_clean as (select * replace (replace(_text, chr(1), ' ') as _text) from {{ source }}),
    {{ name }}_grouped as (select * replace ({{ without_digit_groups('_text') }} as _text) from {{ name }}_clean),
    {{ name }}_plain as (select * replace ({{ without_padding('_text', lexicon) }} as _text) from {{ name }}_grouped),
    {{ name }}_counted as (
        select * replace ({{ spelled_numbers_in_digits('_text', lexicon) }} as _text) from {{ name }}_plain
    ),
    {{ name }}_dated as (select * replace ({{ standard_dates('_text', lexicon) }} as _text) from {{ name }}_counted),
    {{ name }}_signed as (select * replace ({{ unit_signs_in_words('_text') }} as _text) from {{ name }}_dated),
    {{ name }}_spelled as (select * replace ({{ standard_numerals('_text') }} as _text) from {{ name }}_signed),
    {{ name }}_measured as (select * replace ({{ with_marked_units('_text', lexicon) }} as _text) from {{ name }}_spelled),
    {{ name }}_parted as (select * replace ({{ with_marked_asides('_text', lexicon) }} as _text) from {{ name }}_measured),
    {{ name }} as (
        select * replace (regexp_extract_all({{ with_shielded_letters('_text', lexicon) }}, '{{ word_pattern(lexicon) }}') as _text)
        from {{ name }}_parted
    )
{%- endmacro %}


{# Ranges stand in for Unicode's classes, which take long to compile. Chinese and hiragana are read by character. #}
{% macro word_pattern(lexicon) -%}
    {%- set by_character = '\\x{3041}-\\x{309f}\\x{3400}-\\x{9fff}' -%}
    {%- set no_letter = '\\x00-`{-\\x{b4}\\x{b6}-\\x{bf}\\x{2000}-\\x{2bff}\\x{3000}-\\x{3040}\\x{30fb}\\x{fe00}-\\x{fe0f}\\x{ff00}-\\x{ff65}'
        ~ '\\x{fffd}\\x{1f000}-\\x{1faff}' ~ by_character -%}
    {%- set letter = '[^' ~ no_letter ~ ']' -%}
    {{- [
        '\\d+~th|~[a-z]+',
        '-?\\d+(?:\\.\\d+)?e[-+]?\\d+\\b',
        '-?\\d+(?:[.:/^+]-?\\d+)*(?:[a-z][a-z\\d]*)?',
        '(?:[a-zа-я]\\. ?){2,}|[a-zа-я]\\. |' ~ lexicon.abbreviation ~ '\\.',
        '[a-z]{1,2}(?:\\+\\+|[+#])',
        '[a-z]+\\d[a-z\\d]*(?:\\.\\d+)*',
        letter ~ '+(?:\\^-?\\d+|_+\\b)?',
        '[.!?]\\s|\\*\\*|[;\\n√∞♯♭☀-➿🌀-🫿' ~ by_character ~ ']',
    ] | join('|') -}}
{%- endmacro %}


{# Without filler and possessives, and with a heading, a label or a list's items on one line with what follows. #}
{% macro without_padding(text, lexicon) -%}
    {{ rewrite_if(rewrite_if(text, lexicon.filler, [(lexicon.filler, ' ')]), "[''\\n]|:\\*\\*|\\*\\*:|\\b(?:non|anti)-|^\\s*[*•-] ", [
        ("''s\\b|''", ''),
        ('\\b(non|anti)-', '\\1'),
        ('\\*\\*([^*\\n]{1,40})(?::\\*\\*|\\*\\*:)', '\\1:'),
        ('^\\s*#+ ([^\\n]*)\\n', '\\1:\n'),
        (':\\**\\s*\\n', ':\n'),
        ('^\\s*1[.)] +(.*\\n)', '\\1'),
        ('\\n\\s*(?:[-*•]|\\d\\d?[.)]) +|^\\s*[*•] +|^\\s*- +(\\D)', ' , \\1'),
        (':\\n', ': '),
    ]) }}
{%- endmacro %}


{# Drops what the answer is set against ("Lyon, not Paris"), and puts each aside after its sentence and a `;`. #}
{% macro with_marked_asides(text, lexicon) -%}
    {%- set aside = '(?:,| -) ?' ~ lexicon.aside ~ '|—| because ' -%}
    {%- set to_sentence_end = '(?:[^.;(\\n]|\\.\\S)*' -%}
    {%- set bracketed = '\\(((?:or|not) [^()]*|[^()]*[\\d,;][^()]*|[^()]{32,})\\)' -%}
    {%- set apposition = ', ((?:the|an?|also|which|who|located|or) [^,.;]*),' -%}
    {{ rewrite_if(text, '[(:]|' ~ aside ~ '|, (?:the|or) |' ~ lexicon.contrast, [
        ('(\\w[[:punct:]\\s]*)' ~ lexicon.contrast ~ ' (?:[^.,;\\n]|[.,]\\d)*', '\\1'),
        (bracketed ~ '(' ~ to_sentence_end ~ ')', '\\2 ;\\1;'),
        (apposition ~ '( (?:is|was|were|are|has|had|\\w+s|\\w+ed) ' ~ to_sentence_end ~ ')', '\\2 ;\\1;'),
        ('(\\d\\** [a-z]+\\**):', '\\1;'),
        (aside, ';\\0'),
    ]) }}
{%- endmacro %}


{# `_` shields what is only spelled like a stop word: vitamin A, "the symbol is As". A last "I" is a numeral. #}
{% macro with_shielded_letters(text, lexicon) -%}
    {%- set clause_end = '([[:punct:]\\s]*$|\\**[,;]|\\**\\.\\s+(?:s?he|it|the|this)\\b)' -%}
    {{ rewrite_if(text, '\\b(?:is \\W*[a-z]{2}|[ai])(?:[[:punct:]]|\\s*$)|\\ba m(?:aj|in)or|' ~ lexicon.label ~ ' a\\b', [
        ('\\b' ~ lexicon.label ~ ' a\\b', '\\0_'),
        ('\\ba( major| minor)' ~ clause_end, 'a_\\1\\2'),
        ('(\\bis \\W*(?:[a-z]{2}|i)|[ *"]a)' ~ clause_end, '\\1_\\2'),
        ('([a-z]{3}) i' ~ clause_end, '\\1 1\\2'),
    ]) }}
{%- endmacro %}


{# A word as a key has it. The end of a sentence becomes `;`. #}
{% macro standard_word(word, lexicon) -%}
    {%- set bare = 'regexp_replace(' ~ word ~ ", '[. _]', '', 'g')" -%}
    case
        when regexp_full_match({{ word }}, '{{ lexicon.kind }}\.?') then '(' || {{ word_value(bare, lexicon, ['kind']) }} || ')'
        when regexp_full_match({{ word }}, '{{ lexicon.synonym }}\.?') then {{ word_value(bare, lexicon, ['synonym']) }}
        when regexp_full_match({{ word }}, '[a-z]+|[1-9]\d*') then {{ word }}
        when regexp_matches({{ word }}, '^-?\d') then {{ number_value(word) }}
        when {{ word }} = '**' then '*'
        when regexp_matches({{ word }}, '^[.!?\n]') then ';'
        when starts_with({{ word }}, '~') then coalesce(
            {{ word_value(word ~ '[2:]', lexicon, ['month']) }},
            '(' || {{ word_value(word ~ '[2:]', lexicon, ['unit']) }} || ')',
            {{ word }}[2:]
        )
        when regexp_matches({{ word }}, '\.\d') then {{ word }}
        else {{ bare }}
    end
{%- endmacro %}
