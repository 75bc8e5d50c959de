-- Stored functions that find the final answer in a reply, and leave it as it was written.
-- `form` is 'choice' or an answer type.
-- depends_on: {{ ref('int_lexicon') }}

-- Spells the text as the seeds are spelled. Its length stays the same, so a match is at the same place in the original.
create or replace macro rules.searchable(text) as
case when strlen(text) = length(text) then lower(text) else list_transform([rules.without_accents(lower(text))], lambda bare:
    case when length(bare) = length(text) then bare else lower(text) end
        .replace('：', ':').replace('（', '(').replace('）', ')').replace('’', '''').replace(chr(160), ' ')
)[1] end;

{% set tag = '(?:think|thinking|thought|reasoning|scratchpad)>' -%}
{% set opening = '(?:<' ~ tag ~ '|\\[think\\]|◁think▷|<\\|begin_of_thought\\|>|<\\|channel\\|>analysis)' -%}
{% set closing = '(?:</' ~ tag ~ '|\\[/think\\]|◁/think▷|<\\|end_of_thought\\|>|<\\|channel\\|>final<\\|message\\|>)' -%}
create or replace macro rules.has_reasoning(text) as regexp_matches(text, '(?i){{ opening }}|{{ closing }}');

-- Reasoning that was cut off leaves nothing. A chat template may have opened it before the reply began.
create or replace macro rules.without_reasoning(text) as
case when rules.has_reasoning(text) then {{ rewrite('text', [
    ('(?is)' ~ opening ~ '.*?' ~ closing, '\n'), ('(?is)^.*' ~ closing, ''), ('(?is)' ~ opening ~ '.*', ''),
    ('^\\s+', ''),
]) }} else text end;

{% set label_end = '[*_】\\]]* ?:' -%}
{% set marker = '(?:' ~ any_of('final_answer') ~ '|(?:^|[^a-z])' ~ any_of('answer_label') ~ '(?:' ~ label_end ~ '|】)'
    ~ '|<(?:final_)?answer>|\\[answer\\])' -%}
{% set verdict = '(?:' ~ any_of('verdict') ~ '|(?:^|[^a-z])' ~ any_of('verdict_label') ~ label_end
    ~ '|<' ~ any_of('verdict_label') ~ '>)' -%}
{% set gap = '(?:[*_]+\\s)?[:\\s]*' -%}
{% set said = '[^\\s:\\x02\\x03]' -%}
create or replace macro rules.may_state_answer(text, form) as
form = 'exact' or regexp_matches(rules.searchable(text), '[:<\[\r【]|\\boxed|####|{{ any_of('final_answer') }}|{{ any_of('verdict') }}|{{ any_of('letter_cue') }}');

-- chr(2) goes before an echo of the format and chr(3) before a confidence. No answer starts at either, or runs past it.
{% set bracketed = '"?\\[\\[[^\\[\\]]{1,12}\\]\\]"?' -%}
create or replace macro rules.with_walls(text) as
{{ rewrite('nfc_normalize(text)', [
    ('\\r\\n?', '\n'),
    ('[\\x02\\x03]|(?:\\s*(?:<\\|[a-z_]+\\|>|</s>|<eo[aes]>))+\\s*$', ''),
    ('(?i)(?:' ~ bracketed ~ ' (?:if|for) [^\\[\\n]*)+' ~ bracketed ~ ' (?:if|for)\\b|' ~ bracketed ~ '(?:(?:,|,? or| ?/) ?' ~ bracketed ~ ')+', "' || chr(2) || '"),
    ('(?i)([:：{]|\\bis)([\\s*"' ~ "''" ~ '(]*' ~ any_of('placeholder') ~ '[*"' ~ "''" ~ ').]*(?:$|[\\s,}]))', "\\1' || chr(2) || '\\2"),
    ('(?im)(?:^[ \\t>#*_-]*(?:\\d[.)] )?|[,;|(\\[]? ?)[*_]*\\bconfidence(?: level| score)?(?: \\([^()]*\\))?[*_]* ?[:：]', "' || chr(3) || '\\0"),
]) }};

create or replace macro rules.without_walls(text) as
trim(regexp_replace(text, '\x03[^\n]*(?:\n\d.*)?|\x02', '', 'g'), e' \t\n');

-- A base model goes on to invent a question and answer that. A question before any answer is the real one, and stays.
{% set next = '[ \\t#*>【\\[]*' ~ any_of('question_label') ~ '(?: ?\\d+)?(?:' ~ label_end ~ '|】)' -%}
{% set answered = '.*?(?:(?:' ~ marker ~ '|\\\\boxed|####)' ~ gap ~ said ~ '|\\[\\[\\w+\\]\\]|= ?\\$?\\d[^\\n]*\\n\\n).*?'
    ~ '|\\s*[^\\s#!:,]+(?: [^\\s!:,]+){0,2}' -%}
create or replace macro rules.before_next_question(text, lower) as
case when regexp_matches(lower, '\n{{ next }}') then coalesce(left(text, nullif(length(regexp_extract(
    lower, '(?s)^({{ answered }})(?:\s*\n\s*\n{{ next }}|\s*\n{{ next }}[^\n]*[?？])', 1
)), 0)), text) else text end;

-- The value of the last field that holds the answer. It is found by pattern, as models often write broken JSON.
{% set quote = '["' ~ "''" ~ ']' -%}
{% set fields = {
    'verdict': quote ~ '(?:(?:final|overall)[_ ]?)?' ~ any_of('verdict_label') ~ quote,
    'final': quote ~ 'final[_ ]?' ~ any_of('answer_label') ~ quote,
    'answer': quote ~ '(?:(?:correct|short|my|the|best|selected|predicted)[_ ]?)?' ~ any_of('answer_label') ~ quote,
    'result': '"(?:final[_ ]?)?' ~ any_of('result_label') ~ '"',
} -%}
{% set string = '"(?:[^"\\\\]|\\\\.)*"' ~ "|''(?:[^''\\\\]|\\\\.)*''" -%}
{% set nested = namespace(pattern=string) -%}
{% for _ in range(5) -%}
    {% set nested.pattern = string ~ '|[\\[{](?:[^\\[\\]{}"' ~ "'']|" ~ nested.pattern ~ ')*[\\]}]' -%}
{% endfor -%}
create or replace macro rules.json_field(text, lower, form) as
case when regexp_matches(lower, '"\s*:') or (form != 'exact' and regexp_matches(lower, '''\s*:')) then nullif(regexp_extract(right(text, length(coalesce(
    {%- for name, field in fields.items() %}
    case when {{ {'verdict': "form = 'choice'", 'result': "form != 'exact' and contains(lower, '{')"}.get(name, 'true') }}
        then nullif(regexp_extract(lower, '(?s)^.*{{ field }}\s*:\s*({{ said }}.*)', 1), '')
    end{{ ',' if not loop.last }}
    {%- endfor %}
))), '(?s)^(?:{{ nested.pattern }}|[^\n,}"]+)'), '') end;

-- If the answer is itself an object, this takes its result field, or its only field.
{% set scalar = '(' ~ string ~ '|[^\\s,{}\\[\\]"]+)' -%}
create or replace macro rules.json_member(value, form) as
case when starts_with(value, '{') and form != 'exact' then coalesce(
    nullif(regexp_extract(value, '(?is){{ fields.result }}\s*:\s*{{ scalar }}', 1), ''),
    nullif(regexp_extract(value, '(?s)^\{\s*"[^"]*"\s*:\s*{{ scalar }}\s*\}$', 1), ''),
    value
) else value end;

-- A string is unescaped, but for LaTeX that looks like an escape. It keeps its quotes where they show its spaces.
{% set latex = 'frac|theta|times|text|tan|tau|to\\b|tfrac|beta|binom|boxed|begin|bar|right|rho|rfloor|rceil|neq?\\b|u[g-z]' -%}
create or replace macro rules.json_text(value, form) as
case
    when value = 'null' then ''
    when value in ('true', 'false') then upper(value[1]) || value[2:]
    when starts_with(value, '''') and form != 'exact' then value[2:-2]
    when not starts_with(value, '"') or (form = 'exact' and regexp_matches(value, '^"(?:"$|\s|\\[nt])|(?:\s|[^\\]\\[nt])"$')) then value
    else coalesce(try({{ rewrite('value', [
        ('\\\\\\\\|\\\\(' ~ latex ~ '|[^"/bfnrtu\\\\])', '\\\\\\\\\\1'),
        ('\\n', '\\\\n'), ('\\t', '\\\\t'), ('\\x02', '\\\\u0002'), ('\\x03', '\\\\u0003'),
    ]) }} ->> '$'), value[2:-2])
end;

-- A boxed formula may open with a letter that is no option, as `\boxed{T \gg C}` does. This overwrites the formula's
-- first character, so that no letter is found there and every place in the text stays the same.
{% set operator = '[=<>+*/^_≤≥≈]|\\\\(?:gg|ll|[lgn]eq?|approx|sim|equiv|propto|cdot|times|div|pm|in|to|cup|cap|subset\\w*)\\b' -%}
{% set after_letter = '(?:[(-]|\\}? ?(?:' ~ operator ~ '))' -%}
create or replace macro rules.with_formulas_masked(lower) as
regexp_replace(
    lower, '(\\boxed\{ ?)(?:[a-z]({{ after_letter }})|\\([dt]?frac|sqrt|vec|hat|bar|math[a-z]+\{[a-z]{{ after_letter }}))', '\1=\2\3', 'g'
);

-- How the reply states its answer, and the text from there on. Of several statements of one kind the last counts.
{% set box = '\\\\(?:boxed|fbox) ?\\{([^{}\\x02](?:[^{}]|\\{(?:[^{}]|\\{(?:[^{}]|\\{[^{}]*\\})*\\})*\\})*|\\{.*\\})\\}' -%}
{% set letter = '(?:[\\s*$(\\[{}"]|\\\\[a-z]+\\{|\\\\[(\\[]|' ~ any_of('option_noun') ~ ')*(?:[b-hj-z]\\b|[ai](?:$|[^\\w ' ~ "''" ~ ']| [^a-z]| because))' -%}
{% set stated_letter = letter ~ '(?:$|[^=^_+])' -%}
{% set few_words = '[*"\\[]*[^\\s:\\x02\\x03\\d*][^\\s]*?(?: \\S+?){0,2}(?:$|[\\n.,;:!\\]<\\x03]| [-(—]| because)' -%}
{% set statements = [
    ('verdict', "form = 'choice'", '(?:' ~ verdict ~ gap ~ '|\\[\\[)', few_words),
    ('sentence', "form = 'choice'", '(?:' ~ marker ~ '|' ~ any_of('letter_cue') ~ '|\\\\boxed\\{)' ~ gap, stated_letter),
    ('verdict', "form = 'choice'", verdict ~ gap, said),
    ('sentence', "form in ('number', 'math')", '\\\\boxed.*' ~ marker ~ gap, '[$*]*-?\\d[^\\\\]*$'),
    ('box', none, none, none),
    ('label', "form != 'exact'", '#### *', '[-$]*\\d[\\d,./]*\\s*$'),
    ('label', "form = 'number'", '\\[\\[', '-?[\\d.]+\\]\\]'),
    ('sentence', "form = 'number'", marker ~ gap, '[^\\n\\x02\\x03\\d]{0,100}\\d'),
    ('sentence', 'true', marker ~ gap, said),
    ('sentence', "form = 'exact'", any_of('output_cue') ~ gap, said),
] -%}
create or replace macro rules.statement(text, lower, form) as
case
    {%- for kind, condition, cue, start in statements %}
    {%- if kind == 'box' %}
    when regexp_matches(lower, '{{ box }}') and not (form = 'choice' and regexp_matches(lower, '\([a-z]\) {{ any_of('praise') }}'))
        then {'kind': 'box', 'text': regexp_extract_all(
            regexp_replace(text, '\}(?:[\s$]|\\[()\[\]])*(?:,|,? ?(?:and|or))(?:[\s$]|\\[()\[\]])*(?:\w ?= ?)?\\boxed\{', ', ', 'g'), '(?i){{ box }}', 1
        )[-1]}
    {%- else %}
    {%- set searched = 'rules.with_formulas_masked(lower)' if start == stated_letter else 'lower' %}
    when {{ condition }} and regexp_matches({{ searched }}, '(?s){{ cue }}{{ start }}')
        then {'kind': '{{ kind }}', 'text': right(text,
            {#- A capture makes a search twenty times slower, and one character is found without it. #}
            {%- if start == said %} length(lower) + 1 - length(regexp_extract(lower, '(?s)^.*{{ cue }}{{ start }}'))
            {%- else %} length(regexp_extract({{ searched }}, '(?s)^.*{{ cue }}({{ start }}.*)', 1))
            {%- endif -%}
        )}
    {%- endif %}
    {%- endfor %}
end;

-- True where a cue or the format has no answer after it, as in an echo of the prompt or a reply that was cut off.
create or replace macro rules.lacks_answer(lower) as
regexp_matches(lower, '{{ marker }}[\s*_:]*(?:$|[\x02\x03])|"{{ any_of('answer_label') }}"\s*:|\\boxed\{\x02'
    || '|^\s*(?:```\w*\s*)?\{\s*"{{ any_of('reason_label') }}"\s*:[^}]*$');

-- A statement ends with its paragraph, unless that only leads up to the answer.
{% set stop = '[\\x02\\x03]|</[a-z_]*(?:answer|' ~ any_of('verdict_label') ~ ')>|\\[/answer\\]|<eo[aes]>'
    ~ '|(?:\\n|[,;|] )[ \\t>#*_-]*' ~ any_of('reason_label') ~ label_end -%}
create or replace macro rules.extent(text, form) as
list_transform([left(text, length(regexp_replace(rules.searchable(text), '(?s)(?:{{ stop }}).*', '')))], lambda rest:
    list_transform([string_split(rest, e'\n\n')[1]], lambda paragraph: case
        when regexp_matches(paragraph, '[:：][\s*]*$|^```') then rest
        when form in ('number', 'math') and not regexp_matches(paragraph, '[\d\\$]|^\S+\s*$') then rest
        when form = 'choice' then regexp_replace(paragraph, '(?s)^\}\s*|^(\(?\w\)?)\}.*|\]\].*', '\1')
        else paragraph
    end)[1]
)[1];
