-- Stored functions that take a number, a literal or a formula from a final answer.
-- depends_on: {{ ref('int_claim_functions') }}

-- Drops LaTeX and the numbers of steps, and writes out 70.000 and 7万 in plain digits.
{% set myriads = '(\\d+(?:\\.\\d+)?)([万만億亿억千천])' -%}
{% set unnumbered = rewrite('rules.without_markup(text)', [
    ('(?m)^[ \\t*#]*(?:step \\d+[:.]?|\\d\\d?[.)] +([^\\s\\d]))', '\\1'),
    ('\\$([^$\\n]*[\\d}])\\$(\\D|$)', '\\1\\2'),
]) -%}
create or replace macro rules.with_plain_numerals(text, has_decimal_comma) as
array_to_string(list_transform(
    string_split(regexp_replace(
        replace({{ unnumbered }}, chr(1), ' '),
        '(?:{{ myriads }})+\d{0,4}|\b[1-9]\d{0,2}(?:\.\d{3})+(?:,\d\d?)?\b', chr(1) || '\0' || chr(1), 'g'
    ), chr(1)),
    lambda piece, place: case
        when place % 2 = 1 then piece
        when strlen(piece) = length(piece) then case when has_decimal_comma then replace(piece, '.', '') else piece end
        else printf('%.15g', list_sum(list_transform(regexp_extract_all(piece, '[\d.]+\D?'), lambda part:
            try_cast(regexp_extract(part, '[\d.]+') as double) * case
                when contains('千천', part[-1]) then 1e3 when contains('万만', part[-1]) then 1e4
                when contains('億亿억', part[-1]) then 1e8 else 1
            end
        )))
    end
), '');

-- The sentence that gives the result: an opening number, else one that concludes, stresses a number or echoes the question.
create or replace macro rules.result_sentence(text, echo, stated) as
case when regexp_matches(text, '\d') then list_transform(
    [list_filter(regexp_split_to_array(
        regexp_replace(text, ':[\s*]*\n\s*([^\n]{1,30}(?:\n\n|\s*$))', ': \1', 'g'), '[.?]\s+|\D!\s+|\n'
    ), lambda sentence: regexp_matches(sentence, '\d'))],
    lambda sentences: case
        when len(sentences) = 1 then sentences[1]
        when regexp_matches(text, '^[\s*$(~≈-]*\d') and (stated is not null or regexp_full_match(sentences[1], '\W*[\d,.]+(?: \w+)?\W*'))
            and not contains(sentences[1], '=') then sentences[1]
        else list_max(list_transform(sentences, lambda sentence, place: {
            'score': 3 * regexp_matches(sentence, rules.any_conclusion())::integer
                + 4 * regexp_matches(sentence, '\*\*[^*:]*\d[^*:]*\*\*')::integer
                + 2 * place / len(sentences) + 3 * (place = len(sentences) and regexp_matches(sentence, '= ?\$?\d'))::integer
                + 2 * (place = 1 and regexp_matches(sentence, '\b(?:is|are|was) (?:about )?\$?\d'))::integer
                + least(3, len(list_filter(
                    list_distinct(regexp_extract_all(sentence, '[a-z]{3,}')), lambda word: contains(echo, ' ' || word || ' ')
                )) / 2),
            'place': place,
            'text': sentence
        })).text
    end
)[1] end;

-- The number that a sentence gives, with its sign, its unit and whatever makes it more than one number.
{% set digits = "(?:\\d+(?:[,.'']\\d+| \\d{3}\\b)*|\\.\\d+)(?:e[-+]?\\d+\\b)?" -%}
{% set unit = '(?: ?(?:[%€°π]|(?:' ~ any_of('scale') ~ '|' ~ any_of('unit') ~ '|[kmb]|' ~ number_modifiers() ~ ')\\b))*' -%}
{% set amount = '[$€£¥₹]?' ~ digits ~ '(?:(?: +\\d+)?/\\d+)?(?: ?[*x·] ?10\\^[{(]?[-+]?\\d+[})]?)?' ~ unit -%}
{% set bound = '(?:(?:(?:more|less|fewer|greater) than|at least|at most|minus|negative|not|[<>≤≥]) ?)?' -%}
{% set joined = '(?: ?(?:[-+*/x^:√±]|\\\\[a-z]+\\{?|\\}\\{|\\^\\{) ?| or | to )' -%}
{% set number = bound ~ '(?:√|± ?|\\\\[a-z]+ ?\\{?|sqrt\\()?(?:\\B-)?(?:\\B[$€£¥₹]-?|\\b|\\B\\.)' ~ amount ~ '(?:' ~ joined ~ amount ~ ')*' -%}
{% set lead = '(?:\\*\\*|[=≈:] ?|\\b(?:is|are|was|be|equals) (?:about |approximately )?|\\([^()\\d]*)?' -%}
create or replace macro rules.number_in(sentence, echo, asks) as
case
    when regexp_full_match(sentence, '[\s(\[]*-?[\d.]+(?:(?:, |,? and )-?[\d.]+)+[\s)\].]*') then sentence
    else regexp_extract(list_max(list_transform(regexp_extract_all(sentence, '{{ lead }}{{ number }}'), lambda found, place: {
        'score': case
            when starts_with(found, '**') then 4
            when place = 1 and starts_with(ltrim(sentence, ' "[$'), ltrim(found, '$')) and not contains(sentence, '=') then 4
            when regexp_matches(found, '^[=≈]') then 3
            when starts_with(found, '(') then -2
            when regexp_matches(found, '^[a-z:]') then 1
            else 0
        end
        - 2 * coalesce(contains(echo, ' ' || regexp_extract(replace(found, ',', ''), '\d+(?:\.\d+)?') || ' '), false)::integer
        + 4 * (asks in ('year', 'date') and regexp_matches(found, '\b[12]\d{3}\b'))::integer
        - 2 * regexp_matches(found, 'than|at least|at most')::integer
        - 5 * regexp_matches(found, '\d ?[+*x] ?\$?\d|\d [-/] \$?\d')::integer,
        'place': place,
        'text': found
    })).text, '{{ number }}')
end;

-- A value as Python or JSON prints it.
{% set string = '"(?:[^"\\\\]|\\\\.)*"' ~ "|''(?:[^''\\\\]|\\\\.)*''" -%}
{% set nested = namespace(pattern=string) -%}
{% for _ in range(5) -%}
    {% set nested.pattern = string ~ '|[\\[({](?:[^\\[\\](){}"' ~ "'']|" ~ nested.pattern ~ ')*[\\])}]' -%}
{% endfor -%}
{% set scalar = '(?:-?(?:0|[1-9]\\d*)(?:\\.\\d+)?|True|False|None)' -%}
{% set literal = '(?:b?(?:' ~ nested.pattern ~ ')|' ~ scalar ~ ')' -%}
{% set unfenced = rewrite('text', [
    ('(?s)^\\s*```(?:\\w*\\n)?(.*?)```.*', '\\1'),
    ('(?s)^[^`]*[a-z][^`]*:\\s*```(?:\\w*\\n)?([^`]*)```\\s*$', '\\1'),
    ('(?s)^\\s*assert \\w+\\(.*\\) ?== ?', ''),
    ('^\\s+|\\s+$', ''),
]) -%}
create or replace macro rules.literal_in(text, stated) as
list_transform([{{ unfenced }}], lambda bare: nullif(case
    when regexp_full_match(bare, '(?s){{ literal }}') or stated = 'field' then bare
    when regexp_matches(bare, '^\**`[^`]+`') and (stated is not null or ends_with(bare, '`'))
        then regexp_extract(bare, '`([^`]+)`', 1)
    when stated is not null and regexp_matches(bare, '(?s)^\**{{ literal }}\**(?:\.?$|\.\s|,? (?:because|since|as|which) )')
        and (stated = 'sentence' or regexp_matches(bare, '^\W'))
        then regexp_extract(bare, '(?s){{ literal }}')
    when stated = 'sentence' then regexp_replace(bare, '\.$', '')
    when stated is null and regexp_matches(bare, '(?s)(?:\w+ ){3}.*(?:(?:\bis|\bbe|:|==)\s+`?{{ literal }}`?|`[^`]+`)\.?$')
        then list_any_value(list_filter([
            regexp_extract(bare, '`([^`]+)`\.?$', 1), regexp_extract(bare, '(?s)^.*?(?:\bis|\bbe|:|==)\s+({{ literal }})\.?$', 1)
        ], lambda found: found != ''))
    else bare
end, ''))[1];

-- A string stands for its content. In any other literal, spaces outside strings and the style of quotes are dropped.
-- The string '7' is not the number 7, but a JSON field that holds "7" may mean either.
{% set content -%}
    array_to_string(list_transform(regexp_extract_all(%s[2:-2], '(?s)\\.|[^\\]+'), lambda part: case part
        when '\n' then chr(10) when '\t' then chr(9) when '\r' then chr(13) when '\\' then '\' when '\''' then '''' when '\"' then '"'
        else part
    end), '')
{%- endset -%}
create or replace macro rules.literal_key(text, stated) as
'exact: ' || case
    when regexp_full_match(text, '["'']{{ scalar }}["'']') then '"' || text[2:-2] || '"'
    when stated = 'field' and regexp_full_match(text, '{{ scalar }}') then text || ' ; json'
    when regexp_full_match(text, '(?s){{ string }}') then coalesce({{ content | format('text') }}, '')
    when regexp_full_match(text, '(?s){{ literal }}(?:\s*,\s*{{ literal }})*') then array_to_string(list_transform(
        regexp_extract_all(text, '(?s){{ string }}|\w+(?: +\w+)*|\S'),
        lambda token: case when token[1] in ('"', '''') then to_json(coalesce({{ content | format('token') }}, ''))::varchar else token end
    ), '')
    -- Prose that states no value is marked with `?`, which makes every comparison indeterminate.
    when stated is null and regexp_matches(text, '(?:\pL+,? ){8}') then '? ' || text
    else text
end;

-- The formula that a text is, or that its last sentence with one holds. Null for prose.
{% set inline = '\\$\\$[^$]+\\$\\$|\\$[^$]+\\$|\\\\\\(.+?\\\\\\)|\\\\\\[.+?\\\\\\]' -%}
{% set names = '(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|sqrt|cbrt|log|exp|abs|floor|ceil|inf(?:inity|ty)?|alpha|beta|gamma|theta|lambda|sigma|phi|omega|and' -%}
create or replace macro rules.is_prose(text) as
regexp_matches(
    regexp_replace(text, '\\(?:text|mbox|mathrm|operatorname|begin|end)\w* ?\{[^{}]*\}|\\[a-zA-Z]+|\b(?:{{ names }})\b', ' ', 'g'),
    '(?i)[a-z]{4}|(?:^|\s)(?:the|is|are|be|it|so|no|not|yes|all|one|two|six|ten|of|to|ft|cm|km|kg|mm)(?:$|[\s.,:!])|\d(?:ft|cm|km|kg|mm)\b|[\x{400}-\x{1fff}\x{3000}-\x{d7af}]'
);

create or replace macro rules.formula_in(text, stated) as
list_transform([regexp_replace(text, '^[\s*`]+|(?:\*\*|[\s`.。])+$', '', 'g')], lambda bare: case
    when not regexp_matches(bare, '[\pL\d∅∞]') then null
    when not rules.is_prose(bare) then case when regexp_full_match(bare, '\\text\{[^{}\d]*\}') then null else bare end
    when regexp_matches(bare, '(?i)^\W*(?:yes|no|true|false)\b') then null
    else list_any_value(list_transform(
        -- A statement opens with its answer, and a derivation closes with it.
        list_transform([list_filter(
            regexp_split_to_array(bare, '[.。]\s+|\n\s*\n'), lambda sentence: regexp_matches(sentence, '[\d$\\π√]')
        )], lambda sentences: [sentences[case when stated is not null and len(sentences) <= 3 then 1 else -1 end]])[1],
        lambda sentence: list_any_value(list_filter([
            regexp_extract(sentence, '(?s)^.*(?:\b(?:is|are|be|equals|get)|:|[为是は])\s*(.+)', 1),
            regexp_extract(sentence, '(?s)^\s*({{ inline }})', 1),
            regexp_extract_all(sentence, '(?s)(?:{{ inline }})(?:(?:,|,? (?:and|or)) (?:{{ inline }}))*')[-1],
            regexp_extract(sentence, '(?s)^.*(?:\b(?:is|are|be|equals) |^)([^\n]*?[\d)}π])(?: [a-z]{2,})+$', 1),
            regexp_extract(sentence, '(?s)^.*[=≈]\s*(.+)', 1)
        ], lambda found: regexp_matches(found, '[\pL\d]') and not rules.is_prose(found)))
    ))
end)[1];

-- What a gold looks like: 'number', 'math', 'exact', or null for plain text.
create or replace macro rules.gold_kind(gold) as
case
    when regexp_full_match(gold, '\s*[-+−]?[$€£]?(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0|\B)(?:\.\d+)?(?:[eE][-+]?\d+|/[1-9]\d*)? ?%?\s*')
        and regexp_matches(gold, '\d') then 'number'
    when regexp_full_match(gold, '(?s)\s*(?:''(?:[^''\\]|\\.)*''|\[\s*\]|\{\s*\}|\(\s*\))\s*') then 'exact'
    when regexp_matches(gold, '\\(?:[dt]?frac|sqrt|pi|infty|cdot|times|boxed|left|begin|pm|cup|log|ln|sin|cos|tan|theta|le|ge|circ)(?:\b|\d)|^\s*\$[^$]+\$\s*$')
        then 'math'
    when regexp_full_match(gold, '\s*(?:\(-?[\d./]+, ?-?[\d./]+[)\]]|\[-?[\d./]+, ?-?[\d./]+\))\s*') then 'math'
    when regexp_full_match(gold, '(?s)\s*(?:{{ nested.pattern }})\s*') and regexp_matches(gold, '^\s*[\[({].*[,:''"]|^\s*\[-?\d+\]')
        then 'exact'
    when regexp_matches(gold, '[\w)]\^[-\w({]|√|^\d+!$|sqrt\(|[\d)] ?[*/] ?(?:π|pi)\b|\d[a-zπ] ?[-+=/] ?\d|\b[a-z] [-+=<>] \d') and not rules.is_prose(gold)
        then 'math'
end;

-- The answer type that a task class's golds call for, from the counts of their kinds. Null for text.
create or replace macro rules.likely_type(n, n_number, n_math, n_exact) as
case
    when n_exact > n_math and n_exact >= 0.2 * n then 'exact'
    when n_math >= 0.2 * n or (n_math > 0 and n_number + n_math + n_exact >= 0.8 * n) then 'math'
    when n_number >= 0.9 * n then 'number'
end;
