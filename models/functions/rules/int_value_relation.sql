-- Stored functions that compare the keys of questions that have an answer type.
-- Such a key is `type: value (unit) ; equation ±tolerance`, or `type: ? text` where the value could not be worked out.
-- A number that goes on beyond the digits shown ends in `…` and a digest of the rest.
-- depends_on: {{ ref('int_score_functions') }}

create or replace macro rules.is_typed(key) as
(starts_with(key, 'number: ') or starts_with(key, 'math: ') or starts_with(key, 'exact: ') or rules.is_score(key));

create or replace macro rules.n_decimals(number) as
length(regexp_extract(number, '\.(\d+)', 1)) - coalesce(try_cast(regexp_extract(number, 'e([-+]?\d+)', 1) as integer), 0);

-- A half is rounded up. In maths a whole number is no rounding: 3 is simply not π.
create or replace macro rules.is_rounding(short, long, is_math) as
not contains(short.text, '…') and short.value != 0 and short.decimals < long.decimals and (short.decimals != 0 or not is_math)
and abs(short.value - long.value) <= case when abs(short.value) > abs(long.value) then 0.5000001 else 0.4999999 end * pow(10, -short.decimals);

create or replace macro rules.number_relation(a, b, tolerance, is_math) as
case
    when a.text = b.text then 'same'
    when abs(a.value - b.value) <= tolerance + least(1e-9, tolerance / 1000) then 'same'
    when regexp_full_match(a.text || ' ' || b.text, '[-\d ]+|.*….*….*') then 'different'
    -- All the digits that a double holds.
    when abs(a.value - b.value) <= 1e-12 * abs(a.value)
        and (not contains(a.text || b.text, '…') or least(length(a.text), length(b.text)) > 10) then 'same'
    when tolerance is null and (rules.is_rounding(a, b, is_math) or rules.is_rounding(b, a, is_math)) then 'indeterminate'
    else 'different'
end;

{% set number = '-?\\d[\\d.]*(?:e[-+]?\\d+)?(?:…[a-z]+)?' -%}
{% set value = "regexp_replace(key, '^\\w+: |(?: \\([a-z]+\\))?(?: ; .*| ±.*)?$', '', 'g')" -%}
create or replace macro rules.value_parts(key) as
{
    'shape': regexp_replace({{ value }}, '{{ number }}', '#', 'g'),
    'items': list_sort(string_split({{ value }}[2:-2], ', ')),
    'numbers': list_transform(regexp_extract_all({{ value }}, '{{ number }}'), lambda text: {
        'text': text, 'value': try_cast(split_part(text, '…', 1) as double), 'decimals': rules.n_decimals(text)
    }),
    'unit': nullif(regexp_extract(key, '\d\S* \(([a-z]+)\)', 1), ''),
    'equation': nullif(split_part(split_part(key, ' ; ', 2), ' ±', 1), ''),
    'tolerance': try_cast(split_part(key, ' ±', 2) as double)
};

create or replace macro rules.parts_relation(a, b, is_math) as
case
    when a.equation = b.equation then 'same'
    when a.shape != b.shape then case
        -- A bare list may be meant as a set or in order.
        when starts_with(a.shape, '{') != starts_with(b.shape, '{') and a.items = b.items then 'indeterminate'
        else 'different'
    end
    else list_transform([coalesce(list_min(list_transform(
        -- The alphabet's order is also the order of precedence: different, indeterminate, same.
        a.numbers, lambda number, place: rules.number_relation(number, b.numbers[place], a.tolerance, is_math)
    )), 'same')], lambda relation: case
        -- 5 km may be 5000 m, and 50% may be 0.5.
        when a.unit != b.unit then 'indeterminate'
        when relation = 'different' and 'percent' in (a.unit, b.unit) and a.unit is distinct from b.unit
            and abs(a.numbers[1].value * case when a.unit is null then 100 else 0.01 end - b.numbers[1].value) <= 0.005 * abs(b.numbers[1].value + a.numbers[1].value * case when a.unit is null then 100 else 0.01 end)
            then 'indeterminate'
        -- `x + y = 1` is not `x - y = 1`, while `n = 5` and `k = 5` may differ only in a name.
        when relation = 'same' and a.equation != b.equation and a.numbers = b.numbers
            then case when split_part(a.equation, ':', 1) = split_part(b.equation, ':', 1) then 'different' else 'indeterminate' end
        else relation
    end)[1]
end;

-- For two unequal keys, of which one or both are typed.
{% set unquoted = "regexp_replace(%s, '^exact: \"?([-.\\w]+)(?:\"| ; json)?$', '\\1')" -%}
create or replace macro rules.value_relation(key_a, key_b) as
case
    when rules.is_score(key_a) or rules.is_score(key_b) then case
        when rules.is_near(rules.score_of(key_a) - rules.score_of(key_b), least(rules.tolerance_of(key_a), rules.tolerance_of(key_b)))
            then 'same'
        else 'different'
    end
    when regexp_matches(key_a, '^\w+: \? ') or regexp_matches(key_b, '^\w+: \? ') then 'indeterminate'
    when starts_with(key_a, 'exact') then case
        when not regexp_matches(key_a || key_b, '(?:"| ; json)(?:$|exact: )') or {{ unquoted | format('key_a') }} != {{ unquoted | format('key_b') }}
            then 'different'
        when contains(key_a || key_b, ' ; json') then 'same'
        else 'indeterminate'
    end
    when split_part(key_a, ' ', 1) != split_part(key_b, ' ', 1) then 'different'
    when regexp_full_match(key_a || key_b, '(?:\w+: -?\d+){2}') then 'different'
    else list_transform(
        [{'a': rules.value_parts(least(key_a, key_b)), 'b': rules.value_parts(greatest(key_a, key_b)), 'is_math': starts_with(key_a, 'math')}],
        lambda _pair: rules.parts_relation(_pair.a, _pair.b, _pair.is_math)
    )[1]
end;

create or replace macro rules.tolerance_mark(tolerance) as coalesce(' ±' || printf('%.15g', tolerance::double), '');

-- The typed key for a key of the word rules. Without a digit it is no number, though in maths it may be "yes".
create or replace macro rules.number_key(key, form, tolerance) as
case
    when form not in ('number', 'math') then key
    when regexp_full_match(split_part(key, ' ; ', 1), '-?\d[\d.]*(?:e[-+]?\d+)?(?: \([a-z]+\))?')
        then form || ': ' || split_part(key, ' ; ', 1) || rules.tolerance_mark(tolerance)
    when regexp_matches(key, '\d') then form || ': ? ' || key
    when form = 'math' then key
end;
