-- Stored functions that compare two answer keys.
-- depends_on: {{ ref('int_value_relation') }}

create or replace macro rules.words_of(text) as string_split(trim(text), ' ');

create or replace macro rules.n_words(key) as
(strlen(key.claim) - strlen(replace(key.claim, ' ', '')) - 1);

create or replace macro rules.is_bare_number(key) as (rules.n_words(key) = len(key.numbers));

-- Each list has an entry that the other lacks.
create or replace macro rules.clash(list_a, list_b) as
(not list_has_all(list_a, list_b) and not list_has_all(list_b, list_a));

-- `words` share with the key's claim more than a mark such as "not" or "over".
create or replace macro rules.mentions(words, key) as
(not list_has_all(key.marks, list_intersect(words, rules.words_of(key.claim))));

-- `text` neither denies the key's claim nor offers it as one of several.
create or replace macro rules.asserts(text, key) as
not regexp_matches(
    replace(text, key.claim, ' @ '),
    ' (?:not|or)(?: [!-~]+){0,2} @|@(?: [a-z]+)? or |@ not | (?:before|after) @'
);

-- Whether one key's claim is part of the other answer. A bare number must be the only number in the other claim, not
-- counting a day of the month. Words may also be in the other's rest, if its claim is too long to be a rival answer.
{% set others = "replace(whole.claim, part.claim, ' ')" -%}
{% set without_initials = "regexp_replace(whole.claim, ' [a-z] ', ' ', 'g')" -%}
create or replace macro rules.is_within(part, whole) as
case
    when rules.is_bare_number(part) or len(part.marks) > 0 then case
        when part.marks <> whole.marks or not contains(whole.claim, part.claim) then false
        else not regexp_matches({{ others }}, ' (?:{{ number_modifiers() }}) ') and (
            regexp_matches(part.claim, '\d[a-z]{2} ')
            or not regexp_matches(replace({{ others }}, part.claim, ' '), ' -?\d(?:\S*[^a-z ])?s? ')
        )
    end
    -- A part needs four letters, or two characters of Chinese, Japanese or Korean, unless it is a name like C#.
    when not regexp_matches(replace(part.claim, ' ', ''), '.{4}|[\x{3040}-\x{d7af}].|[+#]$') then false
    -- Two replies may open with the same preamble and go on to different answers.
    when rules.n_words(part) > 4 and part.rest <> '  ' and whole.rest <> '  ' then false
    when contains(whole.claim, part.claim) then rules.asserts(whole.claim, part)
    when rules.n_words(part) = 2 and contains({{ without_initials }}, part.claim)
        then rules.asserts({{ without_initials }}, part)
    when part.rest = '  ' and rules.n_words(whole) > 2 and contains(whole.rest, part.claim)
        then rules.asserts(whole.rest, part)
    else false
end;

-- One claim is spelled inside the other key: a plural, a compound (Dykh-Tau, Dykhtau), or a year's decade.
{% set claim = "split_part(part, ' ; ', 1)" -%}
{% set word = 'trim(' ~ claim ~ ", '()')" -%}
create or replace macro rules.is_fragment(part, whole) as
case
    when contains(whole, 's') and regexp_matches(whole, '^[^;]*[a-z]{3}s\b') and list_has_any(
        string_split(split_part(whole, ' ; ', 1), ' '),
        [{{ word }} || 's', {{ word }} || 'es', rtrim({{ word }}, 'y') || 'ies']
    ) then true
    when regexp_matches(part, '^[^!-@]{6,}(?:$| ;)')
        then contains(replace(whole, ' ', ''), rtrim(replace({{ claim }}, ' ', ''), 's'))
    when contains(part, '0s') and regexp_matches(part, '^\d{3}0s')
        then regexp_matches(whole, '^\d{4}\b') and left(part, 3) = left(whole, 3)
    else false
end;

-- Takes a key apart. `claim` and `rest` lose the words in brackets, which are the `kinds`, and get a space at each
-- end, so that `contains` finds whole words.
{% set kind = '\\([^ -@]+\\)' -%}
{% set months = 'january|february|march|april|may|june|july|august|september|october|november|december' -%}
{% set head = "split_part(key, ' ; ', 1)" -%}
{% set spaced = "' ' || replace(" ~ head ~ ", ' ', '  ') || ' '" -%}
create or replace macro rules.key_parts(key) as
{
    'claim': coalesce(nullif(regexp_replace(' ' || {{ head }}, ' {{ kind }}', '', 'g'), ''), ' ' || {{ head }}) || ' ',
    'rest': regexp_replace(' ' || split_part(key, ' ; ', 2), ' {{ kind }}', '', 'g') || ' ',
    'kinds': regexp_extract_all({{ spaced }}, ' {{ kind }} '),
    'marks': regexp_extract_all({{ spaced }}, ' (not|or|bc|over|under|before|after) ', 1),
    'numbers': regexp_extract_all({{ spaced }}, ' (-?\d[^/ ]*|{{ months }}) ', 1)
};

{% set core_a, core_b = 'rules.words_of(a.claim)', 'rules.words_of(b.claim)' -%}
{% set all_a, all_b = 'rules.words_of(a.claim || a.rest[2:])', 'rules.words_of(b.claim || b.rest[2:])' -%}
create or replace macro rules.key_relation(a, b) as
case
    when len(a.numbers) > 0 and len(b.numbers) > 0 and rules.clash(a.numbers, b.numbers) then case
        when list_has_all({{ all_a }}[:5], b.numbers) or list_has_all({{ all_b }}[:5], a.numbers)
            then 'indeterminate'
        -- 5 km may be 3.1 miles.
        when rules.is_bare_number(a) and rules.is_bare_number(b)
            then case when rules.clash(a.kinds, b.kinds) then 'indeterminate' else 'different' end
        -- Two sentences may differ only in a number that is beside the point.
        when len(list_intersect({{ core_a }}, {{ core_b }})) > len(list_intersect(a.numbers, b.numbers))
            and not list_has_all({{ core_a }} || b.numbers, {{ core_b }})
            and not list_has_all({{ core_b }} || a.numbers, {{ core_a }}) then 'indeterminate'
        else 'different'
    end
    when a.claim = ' not' || b.claim or b.claim = ' not' || a.claim then 'different'
    when not rules.mentions({{ all_a }}, b) and not rules.mentions({{ all_b }}, a) then 'different'
    -- Two short claims are rivals, whatever stray word the rest of one reply shares with the other.
    when greatest(rules.n_words(a), rules.n_words(b)) <= 2 and not list_has_any({{ core_a }}, {{ core_b }})
        and not contains(a.rest, b.claim) and not contains(b.rest, a.claim) then 'different'
    when rules.clash(a.kinds, b.kinds) then 'indeterminate'
    -- Where two replies go on to a few rival words, those are the answers, and the claim was a preamble.
    when not rules.is_bare_number(a) and not rules.is_bare_number(b)
        and regexp_full_match(a.rest, '(?: [^ ]+){1,3} ') and regexp_full_match(b.rest, '(?: [^ ]+){1,3} ')
        and rules.clash(rules.words_of(a.rest), rules.words_of(b.rest)) then 'indeterminate'
    when a.claim = b.claim and rules.n_words(a) <= 4 then 'same'
    when rules.is_within(a, b) or rules.is_within(b, a) then 'same'
    else 'indeterminate'
end;

-- The relation of two keys where it is plain without taking them apart. Else null.
{% set terse = '[^ ;]+(?: [^ ;]+){0,3}' -%}
{% set one_number = '-?\\d[\\d.]*(?: \\([a-z]+\\))?' -%}
{% set one_date = '\\d+[a-z]{2} (?:' ~ months ~ ') \\d+' -%}
create or replace macro rules.plain_relation(key_a, key_b) as
case
    when key_a is null or key_b is null then 'different'
    when key_a = key_b then 'same'
    when rules.is_typed(key_a) or rules.is_typed(key_b) then null
    when regexp_full_match(key_a, '{{ one_number }}') and regexp_full_match(key_b, '{{ one_number }}')
        and (split_part(key_a, ' ', 2) = split_part(key_b, ' ', 2) or not contains(key_a, ' ') or not contains(key_b, ' '))
        then case when split_part(key_a, ' ', 1) = split_part(key_b, ' ', 1) then 'same' else 'different' end
    when regexp_full_match(key_a, '{{ one_date }}') and regexp_full_match(key_b, '{{ one_date }}') then 'different'
    when not list_has_any(string_split(key_a, ' '), string_split(key_b, ' '))
        and not (contains(key_a, '(') and contains(key_b, '('))
        then case when rules.is_fragment(key_a, key_b) or rules.is_fragment(key_b, key_a) then 'indeterminate' else 'different' end
    when split_part(key_a, ' ; ', 1) = split_part(key_b, ' ; ', 1)
        and (regexp_full_match(key_a, '{{ terse }}') or regexp_full_match(key_b, '{{ terse }}')) then 'same'
end;

-- 'same', 'different' or 'indeterminate', for two answer keys. It is symmetric, and 'same' implies equal keys
-- or a shared word. macros/rules/keys.sql describes a key. For many pairs, see the dbt macro `related_keys`.
create or replace macro equivalence(key_a, key_b) as
coalesce(rules.plain_relation(key_a, key_b), case
    when rules.is_typed(key_a) or rules.is_typed(key_b) then rules.value_relation(key_a, key_b)
    else list_transform(
        [{'a': rules.key_parts(key_a), 'b': rules.key_parts(key_b)}],
        lambda _pair: rules.key_relation(_pair.a, _pair.b)
    )[1]
end);

create or replace macro same(key_a, key_b) as equivalence(key_a, key_b) = 'same';

-- A test a hundred times cheaper than `equivalence`, which every 'same' pair passes: all the words of one key's
-- claim, kinds aside, are in the other key. Words are hashed to the bits of one number.
create or replace macro rules.word_bits(words) as
coalesce(list_bit_or(list_transform(words, lambda word: (1::ubigint << (hash(word) % 64)) | (1::ubigint << (hash(word) >> 58)))), 0);

create or replace macro rules.key_sketch(key) as rules.word_bits(string_split(key, ' '));

create or replace macro rules.claim_sketch(key) as
case when rules.is_typed(key) then 0::ubigint else
    rules.word_bits(list_filter(string_split(split_part(key, ' ; ', 1), ' '), lambda part: not starts_with(part, '(')))
end;

create or replace macro rules.may_be_same(key_a, claim_a, key_b, claim_b) as claim_a & ~key_b = 0 or claim_b & ~key_a = 0;
