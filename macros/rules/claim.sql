{# What follows the reply's last statement of a final answer; the whole reply if it makes none. #}
{% macro final_answer(text, lexicon) -%}
    {%- set boxed = '\\\\boxed\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})+)\}' -%}
    {%- set marker = '(?:' ~ lexicon.final_answer ~ '|\\banswer\*\*:|<answer>)' -%}
    {%- set field = '"(?:final_)?answer" ?: ?("(?:[^"\\\\]|\\\\.)+"|[^\s,}"]+)' -%}
    case
        when contains({{ text }}, '\boxed{') and regexp_matches({{ text }}, '{{ boxed }}')
            then regexp_extract_all({{ text }}, '{{ boxed }}', 1)[-1]
        when contains({{ text }}, 'answer"') and regexp_matches({{ text }}, '{{ field }}')
            then nullif(regexp_extract({{ text }}, '{{ field }}', 1), 'null')
        when regexp_matches({{ text }}, '(?m)^#### *[-$]*\d[\d,./]*\s*\z')
            then string_split({{ text }}, '####')[-1]
        when regexp_matches({{ text }}, '{{ marker }}[^\pL\pN]*[\pL\pN]')
            then split_part(list_filter(
                regexp_split_to_array({{ text }}, '{{ marker }}(?:\*\*\s)?[:\s]*'),
                lambda part: regexp_matches(part, '[\pL\pN]')
            )[-1], '</answer>', 1)
        else {{ text }}
    end
{%- endmacro %}


{# True where the reply opens by declining. Doubt that follows an answer ("1984, but I am not sure") is none. #}
{% macro opens_with_refusal(text, lexicon) -%}
    case
        when regexp_matches({{ text }}, '^[[:punct:]\s]*{{ lexicon.bare_refusal }}[[:punct:]\s]*$') then true
        when regexp_matches(ltrim({{ text }}, '*"( '), '{{ lexicon.refusal }}') then regexp_matches(
            {{ rewrite(text, [
                ('^(?:[[:punct:]\s]*' ~ lexicon.apology ~ ')*[[:punct:]\s]*(?:but )?', ''),
                ('\\b(?:' ~ lexicon.abbreviation ~ '|[a-z])\. ', ''),
                ('(?s)(?:[.!?]\s|\n|\\b(?:but|though|although)\\b|[(;] ?i ).*|"[^"]*"', ''),
            ]) }},
            '{{ lexicon.refusal }}'
        )
        else false
    end
{%- endmacro %}


{# The guess that follows a refusal ("I am not sure, but I think it is Lyon"); null if there is none. #}
{% macro guess_after_refusal(text, lexicon) -%}
    {%- set guess = '(?s)(?:\\bbut|\\bhowever|\\bthough|[.,;]),? ' ~ lexicon.guess ~ '(.*\w.*)' -%}
    case when regexp_matches({{ text }}, '{{ guess }}') then regexp_extract({{ text }}, '{{ guess }}', 1) end
{%- endmacro %}


{# A worked solution ends with its result, unless it opens with it. The sums that lead to it are dropped. #}
{% macro conclusion(text, is_word_problem, asks) -%}
    {%- set sum = '[($]*\d[\d,.]*[)%]*(?: [a-z]+)?(?: ?[-+*/x^] ?[($]*\d[\d,.]*[)%]*(?: [a-z]+)?)+ ?= ?' -%}
    {%- set sentence_end = '[.!?]\s+|\n' -%}
    case
        when not regexp_matches({{ text }}, '\d') then {{ text }}
        when not ({{ is_word_problem }} or contains({{ text }}, '=')) then {{ text }}
        else {{ rewrite(
            "case when (" ~ is_word_problem ~ " or (" ~ asks ~ " in ('quantity', 'unknown') and regexp_matches(" ~ text ~ ", '" ~ sum ~ "')))"
            ~ " and not regexp_matches(" ~ text ~ ", '^[[:punct:]\s]*\d[\d,.]*(?: \w+)?\**(?:\.?\s*\\n|\d\. |\*\*)')"
            ~ " then coalesce(list_filter(regexp_split_to_array(regexp_replace(" ~ text ~ ", '(?m)^[\s*#]*(?:step \d+|\d+[.)] )', '', 'g'), '" ~ sentence_end ~ "'),"
            ~ " lambda sentence: regexp_matches(sentence, '\d'))[-1], " ~ text ~ ") else " ~ text ~ " end",
            [(sum, ''), ('(^[[:punct:]\s]*|\\b(?:or|and|so|is) |, )[a-z] ?= ?(-?\d[\d./]*(?:$|[,$]| [a-z]{2}))', '\\1\\2')]
        ) }}
    end
{%- endmacro %}


{# A claim that is a formula, as one word: its signs and brackets matter and its spaces do not. Else null. #}
{% macro formula(text) -%}
    {%- set term = '(?:\\\\[a-z]+|sqrt|sin|cos|tan|log|ln|exp|[a-z]{1,2}\\b|[-+*/^=<>≤≥√π∞!|_(){}\[\],.$\d ])' -%}
    {%- set sign = '[\^=<>≤≥√π∞]|\\\\[a-z]|[\w)] ?\+ ?[\w(]|[\d)] ?\* ?[\w(]|\\b\d*[a-z] [-*/] [\w(]|\d[a-z][-/]\w|[(\[]-?\d+, ?-?\d+[)\]]|\w\(\w\)' -%}
    case when regexp_matches({{ text }}, '{{ sign }}') then list_transform(
        [regexp_extract({{ text }}, '^\s*(?:[^\n.]*?(?:\bis|:)\s+)?({{ term }}+?)\.?\s*(?:$|\n)', 1)],
        lambda found: case when regexp_matches(found, '{{ sign }}') and not regexp_matches(found, '\d +[a-z]{1,2}\b|\de-?\d|^[[:punct:]\s]*[<>≤≥] ?\d') then {{ rewrite('found', [
            ('^\*\*|\*\*$|[\s$]', ''), ('\\\\?sqrt', '√'), ('[{(](\w+)[})]', '\\1'), ('(\d)\*([a-zπ√(])', '\\1\\2'),
        ]) }} end
    )[1] end
{%- endmacro %}
