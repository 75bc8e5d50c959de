-- Stored functions for scores on a scale, which is a list [low, high]. A score's key is `score: 4 ±1`.
-- depends_on: {{ ref('int_reply_functions') }}

{% set number = '-?(?:\\d+(?:[.,]\\d+)?|\\.\\d+)(?:e[-+]?\\d+)?' -%}
{% set out_of = ' ?(?:/|out of) ?' -%}
-- The pattern also takes in what changes a score's meaning, as in 4/10, 40% and 3-4, so that such a score is refused.
{% set score = '(' ~ number ~ '(?:(?: ?[-–] ?| to | or |, |[.,])\\d+)?(?: ?%|' ~ out_of ~ '\\d+(?:\\.\\d+)?)?)' -%}
{% set label = '(?:^|[^a-z])' ~ any_of('score_label') -%}
{% set leads_to = '(?: ?[(\\[][^()\\[\\]\\n]{1,30}[)\\]])?(?:["' ~ "''" ~ '\\] ]*[:=>\\]]| (?:is|of|would be))[\\s"' ~ "''" ~ '(\\[]*' -%}
{% set places = [
    '^\\s*(?:[\\pL _]{1,30}(?:\\([^()]*\\))?:\\s*)?["' ~ "''" ~ '(\\[]*' ~ score ~ '(?: ?(?:stars?|points?))?["' ~ "''" ~ ')\\].\\s]*$',
    '(?s)^.*(?:\\[\\[ ?|\\\\boxed\\{|\\[result\\] ?|final[ _]?' ~ any_of('score_label') ~ leads_to ~ ')' ~ score,
    '(?:overall|total)[ _]?' ~ any_of('score_label') ~ leads_to ~ score,
    label ~ leads_to ~ score,
    '(?:^|[^a-z])(?:' ~ any_of('answer_label') ~ '|result|overall)' ~ leads_to ~ score,
    '\\bi(?:.d| would| will)? (?:rate|give|score|assign|award)(?: [a-z]+){0,6} ' ~ score ~ '(?:$|[.,;\\n]| (?:stars?|points?|on|for|because)\\b)',
    '^\\s*' ~ score ~ '(?:\\.? *\\n| [-–—(]|[:,] )',
    '(' ~ number ~ out_of ~ '\\d+)',
    '\\n\\s*' ~ score ~ '[.\\s]*$',
] -%}

-- The score that a reply states, as written. The first of `places` that matches decides. If it finds two scores that
-- differ, the result is null.
create or replace macro rules.score_in(text) as
case when regexp_full_match(text, '\d+(?:\.\d+)?') then text else list_transform(
    [regexp_replace(rules.fold_script(rules.searchable(replace(text, '−', '-'))), '[*`$#]', '', 'g')],
    lambda bare: list_transform([list_distinct(case
        {%- for place in places %}
        when regexp_matches(bare, '{{ place }}') then regexp_extract_all(bare, '{{ place }}', 1)
        {%- endfor %}
    end)], lambda found: case
        when len(list_distinct(list_transform(found, lambda one: regexp_extract(one, '{{ number }}')))) = 1
            then list_max(found)
    end)[1]
)[1] end;

-- Null unless the text is one score on this scale: 4/10 is none on a scale that ends at 5.
create or replace macro rules.score_value(written, scale) as
list_transform([try_cast(replace(regexp_extract(written, '^{{ number }}'), ',', '.') as double)], lambda value: case
    when not regexp_full_match(written, '{{ number }}(?: ?%|{{ out_of }}[\d.]+)?') then null
    when scale[2] != case when ends_with(written, '%') then 100 else try_cast(regexp_extract(written, '{{ out_of }}([\d.]+)', 1) as double) end
        then null
    when value between scale[1] - 1e-9 and scale[2] + 1e-9 then value
end)[1];

create or replace macro rules.score_text(score) as printf('%.15g', score::double + 0);

-- Reads a gold or a rating as a score. Without the lambda, DuckDB would plan `score_in` for each use of `written`.
create or replace macro rules.given_score(text, scale) as
list_transform([rules.score_in(text)], lambda _written: rules.score_value(_written, scale))[1];

create or replace macro rules.default_tolerance(scale) as (scale[2] - scale[1]) / 4;

create or replace macro rules.score_key(score, tolerance) as
'score: ' || rules.score_text(score) || ' ±' || rules.score_text(tolerance);

create or replace macro rules.is_score(key) as starts_with(key, 'score: ');

create or replace macro rules.score_of(key) as
case when rules.is_score(key) then try_cast(split_part(key, ' ', 2) as double) end;

create or replace macro rules.tolerance_of(key) as try_cast(split_part(key, ' ±', 2) as double);

create or replace macro rules.is_near(distance, tolerance) as abs(distance) <= tolerance + 1e-9;

-- Rounds to a whole number. On a scale much wider or narrower than 1 to 10, it rounds to a power of ten that suits it.
create or replace macro rules.rounded_score(score, scale) as
rules.score_text(round(score, 1 - ceil(log10(scale[2] - scale[1]))::integer));
