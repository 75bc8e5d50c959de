-- Stored functions for two candidates that were shown in both orders. A verdict is an option's letter, or `tie`.
-- depends_on: {{ ref('int_choice_functions') }}

create or replace macro rules.says_tie(text) as
regexp_full_match(rules.loose_text(text), '\W*(?:tied?|draw|equal|same|[ab] ?= ?[ab])\W*');

-- An option that prefers neither candidate may say more than "tie", as `tie (bothbad)` and `both_good` do.
create or replace macro rules.picks_neither(name) as
rules.says_tie(name) or regexp_matches(lower(name), '^(?:tie|both|neither)(?:$|[^a-z]|good|bad)');

-- Of three options without texts, the third is the tie.
create or replace macro rules.tie_verdict(options, n_options) as
coalesce(
    rules.option_key(list_position(list_transform(options, lambda name: rules.says_tie(name)), true)),
    case when options is null and n_options = 3 then 'C' else 'tie' end
);

-- The letters of the two candidates. Null if the options are not two candidates and ways of picking neither.
create or replace macro rules.candidates(options, n_options) as
case when options is null then case when n_options in (2, 3) then ['A', 'B'] end else list_transform(
    [list_filter(list_transform(options, lambda name, place: case
        when not rules.picks_neither(name) then rules.option_key(place)
    end), lambda letter: letter is not null)],
    lambda letters: case when len(letters) = 2 then letters end
)[1] end;

create or replace macro rules.verdict_of(key, final_answer, options, n_options) as
coalesce(key, case when rules.says_tie(final_answer) then rules.tie_verdict(options, n_options) end);

-- A verdict from the order BA, in the order AB. One that quotes a candidate's own text names no slot, and stays.
{% set slot = '(?:\\pL+[ _-])?\\W*(?:[ab012]|one|two)\\W*|[ab] ?[<>]+ ?[ab]|.*\\b(?:first|second|left|right|win|lose|loss|better|worse)\\b.*' -%}
create or replace macro rules.restated(verdict, final_answer, options, candidates) as
case
    when rules.loose_text(final_answer) = rules.loose_text(options[rules.option_place(verdict)])
        and not (length(final_answer) < 30 and regexp_full_match(rules.loose_text(final_answer), '{{ slot }}')) then verdict
    else coalesce(candidates[3 - list_position(candidates, verdict)], verdict)
end;

create or replace macro rules.joint_verdict(verdict, restated, options, n_options) as
case when verdict != restated then rules.tie_verdict(options, n_options) else coalesce(verdict, restated) end;
