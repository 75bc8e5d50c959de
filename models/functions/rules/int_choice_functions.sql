-- Stored functions that find the option that a text names.
-- depends_on: {{ ref('int_lexicon') }}

-- An option's key is its letter, from A to Z, and after those `#27`, `#28` and so on. Places count from 1.
create or replace macro rules.option_key(place) as
case when place <= 26 then chr(64 + place::integer) else '#' || place end;

create or replace macro rules.option_place(key) as
case when strlen(key) = 1 then ascii(key) - 64 when starts_with(key, '#') then try_cast(key[2:] as integer) end;

-- Too many options to letter were offered by name, so among them a name outranks a key: `B` may be the fortieth.
create or replace macro rules.goes_by_name(options, n_options) as n_options > 26 and options is not null;

-- The key that `text` is, in either case, if the question has that many options.
create or replace macro rules.key_in_range(text, n_options) as
case
    when strlen(text) = 1 then case when ascii(upper(text)) - 64 between 1 and least(n_options, 26) then upper(text) end
    when n_options > 26 and regexp_full_match(text, '#[1-9]\d*') and try_cast(text[2:] as integer) between 27 and n_options then text
end;

-- Among names, a lone letter may be one of them in another case, which is left to the rules that ignore case.
create or replace macro rules.exact_option(text, options, n_options) as
coalesce(
    case when not rules.goes_by_name(options, n_options) then rules.key_in_range(text, n_options) end,
    rules.option_key(list_position(options, nullif(text, '')))
);

-- Past the options' own letters, a letter may be a label, such as Y, N or I. It is then read as any other label is,
-- and so is every letter in a reply that picks among names.
create or replace macro rules.is_letter_a_label(letter, options, n_options) as
rules.goes_by_name(options, n_options)
or (ascii(letter) - 96 > n_options and (letter in ('y', 'n') or list_contains(options, letter)));

create or replace macro rules.undressed(letter) as left(replace(replace(letter, '*', ''), '(', ''), 1);

-- A short cut to the final answer of the commonest replies, such as `(B)` and `The answer is B.` It ends
-- at J: `Answer: X` is an echo of the format.
{% set dressed = '(?:[A-J]|\\([A-J]\\)|\\*\\*[A-J]\\*\\*)\\.?' -%}
create or replace macro rules.dressed_letter(text, options, n_options) as
case
    when not regexp_full_match(text, '(?:The answer is |Answer: )?{{ dressed }}') or rules.goes_by_name(options, n_options) then null
    when contains(text, ' ') and contains(array_to_string(options, ' '), 'answer') then null
    when ascii(rules.undressed(split_part(text, ' ', -1))) - 64 <= n_options then split_part(text, ' ', -1)
end;

create or replace macro rules.loose_text(text) as
nullif(regexp_replace(lower(text), '^[\s*"`]+|[\s*"`.]+$', '', 'g'), '');

-- The key of the one option that reads `text`; null if none does, or several (`Co` and `CO`).
create or replace macro rules.only_option(options, text) as
case when list_position(options, text) + list_position(list_reverse(options), text) = len(options) + 1
    and text is not null then rules.option_key(list_position(options, text))
end;

-- The option that a gold names: a key within range, else an option's text, else a letter in brackets. Among names, the
-- text comes first.
create or replace macro rules.gold_option(gold, options, n_options) as
coalesce(
    rules.exact_option(gold, options, n_options),
    case when not rules.goes_by_name(options, n_options) then rules.key_in_range(rules.loose_text(gold), n_options) end,
    rules.only_option(list_transform(options, lambda _option: rules.loose_text(_option)), rules.loose_text(gold)),
    rules.key_in_range(rules.loose_text(gold), n_options),
    rules.key_in_range(regexp_extract(gold, '^\s*\(?([A-Za-z])\)\s*$', 1), n_options)
);

-- One spelling for a label: `NOT_RELEVANT` is `not relevant`, `passed` is `yes`, `A>>B` is `a` and `A=B` is `tie`.
create or replace macro rules.label_key(text) as
coalesce(rules.side_of(text), {{ rewrite('text', [
    ('([a-z])[-_]([a-z])', '\\1\\2'), ('[\\s$]', ''), ('^([ab])(?:>|>>|≫)[ab]$|^[ab](?:<|<<|≪)([ab])$', '\\1\\2'),
    ('^(?:[ab](?:=|==|≈|~=)[ab]|tied|draw)$', 'tie'),
]) }});

-- "Yes" stands for "pass" only where the options have both sides.
create or replace macro rules.label_keys(options) as
list_transform([list_transform(options, lambda option: rules.label_key(option))], lambda keys:
    case when list_has_all(keys, ['yes', 'no']) then keys else list_transform(keys, lambda key: case when key in ('yes', 'no') then null else key end) end
)[1];

create or replace macro rules.labelled(text, options, label_keys, n_options) as
coalesce(rules.only_option(options, text), list_transform([rules.label_key(text)], lambda key: coalesce(
    rules.only_option(label_keys, key), case when regexp_matches(text, '[<>≫≪]') then rules.key_in_range(key, n_options) end
))[1]);

-- A claim's sentences, and its phrases that are set off from a reason, without their wrapping.
create or replace macro rules.phrases(claim) as
list_filter(list_transform(regexp_split_to_array(
    regexp_replace(claim, '^\W*({{ any_of('yes') }}|{{ any_of('no') }}),| [-–] (\D)', e'\\1\n\\2', 'g'), '[.;:!](?:\s|$)|\n|\]\]| \(| ?—| because '
), lambda phrase: trim(phrase, e' \t"''[]#_')), lambda phrase: phrase != '');

-- What a phrase plainly says a thing is: the 144 of "12 times 12 is 144".
{% set doubt = '\\b(?:if|unless|whether|doubt|unlikely|except|least)\\b|\\?'
    ~ '|\\b(?:not|no|never|neither|nor|or|wrong|incorrect|false)\\b[^,]* (?:is|are|was|equals|as|=) ' -%}
create or replace macro rules.predicate(phrase) as
case when not regexp_matches(phrase, '{{ doubt }}') then nullif(regexp_extract(
    phrase, '^(?:.*(?:\b(?:is|are|was|equals|as)(?: therefore| thus| clearly)? |= ?)|{{ any_of('conclusion') }},? )["'']?(\d|.{2,})$', 1
), '') end;

-- The option that opens `claim` before a reason ("pass - looks good") or closes it ("so it is a fail"), if no other
-- phrase states another. A mere mention is no choice: "does not pass".
create or replace macro rules.stated_option(claim, options, label_keys, n_options) as
list_transform([rules.phrases(claim)], lambda phrases: list_transform([{
    'named': list_transform(phrases, lambda phrase: rules.only_option(options, phrase)),
    'stated': list_transform(phrases, lambda phrase: rules.only_option(options, rules.predicate(phrase))),
    'first': coalesce(rules.labelled(phrases[1], options, label_keys, n_options), case
        when starts_with(claim, 'i, ') then null
        -- Among many names, some stand inside others, as `card_fee` does in `card_fee_refund`, so only whole ones count.
        when case when n_options > 26 then len(list_intersect(options, regexp_split_to_array(claim, ', | or | and |[.?]'))) else
            len(list_filter(options, lambda option: contains(claim, option))) end = 1
            then rules.only_option(options, split_part(phrases[1], ',', 1))
    end),
    'last': rules.labelled(phrases[-1], options, label_keys, n_options)
}], lambda found: case
    when regexp_matches(phrases[2], '^or\b') then null
    when found.first is not null or found.last is not null then case
        when list_unique(found.named || [found.first, found.last, found.stated[-1]]) = 1 then coalesce(found.first, found.last)
    end
    when list_unique(found.named || found.stated) = 1 or regexp_matches(phrases[-1], rules.any_conclusion())
        then found.stated[-1]
end)[1])[1];
