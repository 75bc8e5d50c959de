-- Stored functions that find the option that a text names.
-- depends_on: {{ ref('int_lexicon') }}

create or replace macro rules.option_letter(letter, n_options) as
case when strlen(letter) = 1 and ascii(upper(letter)) - 64 between 1 and n_options
    then upper(letter)
end;

create or replace macro rules.exact_option(text, options, n_options) as
coalesce(rules.option_letter(text, n_options), chr(64 + list_position(options, nullif(text, ''))));

create or replace macro rules.loose_text(text) as
nullif(regexp_replace(lower(text), '^[\s*"`]+|[\s*"`.]+$', '', 'g'), '');

-- The letter of the one option that reads `text`; null if none does, or several (`Co` and `CO`).
create or replace macro rules.only_option(options, text) as
case when list_position(options, text) + list_position(list_reverse(options), text) = len(options) + 1
    and text is not null then chr(64 + list_position(options, text))
end;

-- The letter that a gold names: a lone letter within range, else an option's text, else a letter in brackets.
create or replace macro rules.gold_option(gold, options, n_options) as
coalesce(
    rules.exact_option(gold, options, n_options),
    rules.option_letter(rules.loose_text(gold), n_options),
    rules.only_option(list_transform(options, lambda _option: rules.loose_text(_option)), rules.loose_text(gold)),
    rules.option_letter(regexp_extract(gold, '^\s*\(?([A-Za-z])\)\s*$', 1), n_options)
);

-- The option whose text opens `claim` before a reason ("pass - looks good") or ends it as a plain statement
-- ("12 times 12 is 144"), if the claim names no other. A mere mention is no choice: "does not pass".
{% set opening = '^(?:(yes|no|true|false),|([^\\n]+?)(?:[.;:!]\\s|\\s*\\n| \\(| - \\D| ?—| because ))' -%}
{% set closing = '(?s)^.*(?:\\b(?:is|are|was|equals) |= ?)(\\d|[^\\n]{2,}?)[.!]?$' -%}
{% set doubt = '\\b(?:not|no|never|neither|nor|or|if|unless|whether|wrong|incorrect|false|except|least|doubt|unlikely)\\b.* |\\?' -%}
{% set words = "' ' || translate(%s, e'.,;:!?()\"/=\\n', '            ') || ' '" -%}
create or replace macro rules.stated_option(claim, options) as
case when len(list_filter(options, lambda option: contains({{ words | format('claim') }}, {{ words | format('option') }}))) = 1
    then list_transform([
        if(regexp_matches(claim, '(?s){{ doubt }}'), '', regexp_extract(claim, '{{ closing }}', 1)),
        regexp_extract(claim, '{{ opening }}', 1) || regexp_extract(claim, '{{ opening }}', 2)
    ], lambda said: chr(64 + list_position(options, nullif(said, '')))).list_any_value()
end;
