-- Stored functions that cut a claim into the words of its key.
-- depends_on: {{ ref('int_number_functions') }}

-- Drops filler and possessives, and puts a heading, a label or a list's items on one line with what follows.
create or replace macro rules.without_padding(text) as
{{ rewrite_if(rewrite_if('text', any_of('filler'), [(any_of('filler'), ' ')]), "[''\\n]|:\\*\\*|\\*\\*:|\\b(?:non|anti)-|^\\s*[*•-] ", [
    ("''s\\b|''", ''),
    ('\\b(non|anti)-', '\\1'),
    ('\\*\\*([^*\\n]{1,40})(?::\\*\\*|\\*\\*:)', '\\1:'),
    ('^\\s*#+ ([^\\n]*)\\n', '\\1:\n'),
    (':\\**\\s*\\n', ':\n'),
    ('^\\s*1[.)] +(.*\\n)', '\\1'),
    ('\\n\\s*(?:[-*•]|\\d\\d?[.)]) +|^\\s*[*•] +|^\\s*- +(\\D)', ' , \\1'),
    (':\\n', ': '),
]) }};

-- Drops what the answer is set against ("Lyon, not Paris"), and puts each aside after its sentence and a `;`.
{% set aside = '(?:,| -) ?' ~ any_of('aside') ~ '|—| because ' -%}
{% set to_sentence_end = '(?:[^.;(\\n]|\\.\\S)*' -%}
{% set bracketed = '\\(((?:or|not) [^()]*|[^()]*[\\d,;][^()]*|[^()]{32,})\\)' -%}
{% set apposition = ', ((?:the|an?|also|which|who|located|or) [^,.;]*),' -%}
create or replace macro rules.with_marked_asides(text) as
{{ rewrite_if('text', '[(:]|' ~ aside ~ '|, (?:the|or) |' ~ any_of('contrast'), [
    ('(\\w[[:punct:]\\s]*)' ~ any_of('contrast') ~ ' (?:[^.,;\\n]|[.,]\\d)*', '\\1'),
    (bracketed ~ '(' ~ to_sentence_end ~ ')', '\\2 ;\\1;'),
    (apposition ~ '( (?:is|was|were|are|has|had|\\w+s|\\w+ed) ' ~ to_sentence_end ~ ')', '\\2 ;\\1;'),
    ('(\\d\\** [a-z]+\\**):', '\\1;'),
    (aside, ';\\0'),
]) }};

-- `_` shields what is only spelled like a stop word: vitamin A, "the symbol is As". A last "I" is a numeral.
-- In the first sentence, a kind of thing before a number is also part of its name, since Town 90 is not City 90. So it
-- gets a shielded copy. The parts of a work need none, since "season 3" is also called "the third".
{% set numbered_kind = '^([^.!?\\n]*?)\\b(' ~ any_of('kind') ~ ') (\\d)' -%}
{% set clause_end = '([[:punct:]\\s]*$|\\**[,;]|\\**\\.\\s+(?:s?he|it|the|this)\\b)' -%}
create or replace macro rules.with_shielded_letters(text) as
{{ rewrite_if('text', '\\b(?:is \\W*[a-z]{2}|[ai])(?:[[:punct:]]|\\s*$)|\\ba m(?:aj|in)or|' ~ any_of('label') ~ ' a\\b|' ~ numbered_kind, [
    (numbered_kind, '\\1\\2_ \\2 \\3'),
    ('\\b(?:season|episode|chapter)_ ', ''),
    ('\\b' ~ any_of('label') ~ ' a\\b', '\\0_'),
    ('\\ba( major| minor)' ~ clause_end, 'a_\\1\\2'),
    ('(\\bis \\W*(?:[a-z]{2}|i)|[ *"]a)' ~ clause_end, '\\1_\\2'),
    ('([a-z]{3}) i' ~ clause_end, '\\1 1\\2'),
]) }};

-- A word as a key has it. The end of a sentence becomes `;`.
{% set bare = "regexp_replace(word, '[. _]', '', 'g')" -%}
create or replace macro rules.standard_word(word) as
case
    when regexp_full_match(word, '{{ any_of('kind') }}\.?') then '(' || rules.kind_of({{ bare }}) || ')'
    when regexp_full_match(word, '{{ any_of('synonym') }}\.?') then rules.synonym_of({{ bare }})
    when regexp_full_match(word, '[a-z]+|[1-9]\d*') then word
    when regexp_matches(word, '^-?\d') then rules.number_value(word)
    when word = '**' then '*'
    when regexp_matches(word, '^[.!?\n]') then ';'
    when starts_with(word, '~') then coalesce(rules.month_of(word[2:]), '(' || rules.unit_of(word[2:]) || ')', word[2:])
    when regexp_matches(word, '\.\d') then word
    else {{ bare }}
end;

-- The first clause, or as much of it as runs from its first bold word to its last.
{% set clause = "split_part(text, ' ;', 1)" -%}
create or replace macro rules.first_clause(text) as
case when contains(text, '*') then trim(regexp_replace(
    coalesce(nullif(regexp_extract({{ clause }}, '\* [^*].* \*'), ''), {{ clause }}), ' ?\*', '', 'g'
)) else {{ clause }} end;

-- If the question asks for a year, a date or a quantity, this takes those of the first clause that has any.
{% set bound = '(?:\\b(?:over|under|before|after|not) )?' -%}
{% set year = bound ~ '(?:\\b\\d+ (?:bc\\b|\\(century\\))|(?:\\B-|\\b)\\d{3,4}s?\\b)(?: or\\b)?' -%}
{% set day = bound ~ '\\b(?:\\d+(?:st|nd|rd|th)|\\d+/\\S+|' ~ any_of('month') ~ ')\\b(?: or\\b)?' -%}
{% set modifier = '(?:' ~ number_modifiers() ~ ')' -%}
{% set number = bound ~ '(?:' ~ modifier ~ ' )?(?:\\B-|\\b)\\d\\S*(?: (?:\\(\\S+\\)|π|(?:bc|or|' ~ modifier ~ ')\\b))*' -%}
{% set whole_numbers = "regexp_replace(text, ' \\*|[-\\d]+[.:^+][!-~]+', '', 'g')" -%}
create or replace macro rules.asked_values(text, asks) as
-- A text of nothing but its value needs no search.
case when case asks
    when 'year' then strlen(text) > 4
    when 'date' then not regexp_full_match(text, '\d+[a-z]{2} {{ any_of('month') }} \d+')
    when 'quantity' then not regexp_full_match(text, '[\d.]+(?: \([a-z]+\))?')
end then nullif(regexp_replace(
    case when asks = 'year' then regexp_extract(regexp_replace({{ whole_numbers }}, '\d+/[!-~]+', '', 'g'), '{{ year }}(?: {{ year }})*')
    else split_part(regexp_replace(array_to_string(case
        when asks = 'date' then regexp_extract_all({{ whole_numbers }}, '{{ day }}|{{ year }}|;')
        else regexp_extract_all(replace(text, ' *', ''), '{{ number }}|;')
    end, ' '), '^[; ]+', ''), ' ;', 1) end,
    ' or$', ''
), '') end;

-- Ranges stand in for Unicode's classes, which take long to compile. Chinese and hiragana are read by character.
{% set by_character = '\\x{3041}-\\x{309f}\\x{3400}-\\x{9fff}' -%}
{% set no_letter = '\\x00-`{-\\x{b4}\\x{b6}-\\x{bf}\\x{2000}-\\x{2bff}\\x{3000}-\\x{3040}\\x{30fb}\\x{fe00}-\\x{fe0f}\\x{ff00}-\\x{ff65}'
    ~ '\\x{fffd}\\x{1f000}-\\x{1faff}' ~ by_character -%}
{% set letter = '[^' ~ no_letter ~ ']' -%}
create or replace macro rules.words_in(text) as
regexp_extract_all(text, '{{ [
    '\\d+~th|~[a-z]+',
    '-?\\d+(?:\\.\\d+)?e[-+]?\\d+\\b',
    '-?\\d+(?:[.:/^+]-?\\d+)*(?:[a-z][a-z\\d]*)?',
    '(?:[a-zа-я]\\. ?){2,}|[a-zа-я]\\. |' ~ any_of('abbreviation') ~ '\\.',
    '[a-z]{1,2}(?:\\+\\+|[+#])',
    '[a-z]+\\d[a-z\\d]*(?:\\.\\d+)*',
    letter ~ '+(?:\\^-?\\d+|_+\\b)?',
    '[.!?]\\s|\\*\\*|[;\\n√∞♯♭☀-➿🌀-🫿' ~ by_character ~ ']',
] | join('|') }}');

-- The "Fiji dollar" is one dollar among many, so there the question's word is part of the answer. A trailing chr(1)
-- keeps it from being dropped as an echo. A verb, as in "Fiji uses" or "Fiji adopted", is no part of a name.
create or replace macro rules.with_marked_owner(words, owner, echo) as
case when list_contains(words, owner) then list_transform(words, lambda word, place: case
    when word <> owner then word
    when
        regexp_full_match(words[place + 1], '[a-z]{3,}')
        and not regexp_full_match(words[place + 1], '{{ any_of('stop') }}|{{ any_of('kind') }}|.*(?:ed|s|ly)')
        and not contains(echo, concat(' ', words[place + 1], ' '))
        then word || chr(1)
    else word
end) else words end;

-- Asked which Apollo mission it was, "Apollo 11" must keep its name, or it would be the same as "Gemini 11". So a word
-- before a number gets the same mark, unless it is a verb or the number is the question's own.
create or replace macro rules.with_marked_series(words, echo) as
list_transform(words, lambda word, place: case
    when
        regexp_full_match(words[place + 1], '[1-9]\d*|[vx]i*|i[ivx]|iii')
        and regexp_full_match(word, '[a-z]{3,}')
        and not regexp_full_match(word, '{{ any_of('stop') }}|{{ any_of('kind') }}|.*ed')
        and not contains(echo, concat(' ', words[place + 1], ' '))
        then word || chr(1)
    else word
end);
