{# What follows the reply's last statement of a final answer; the whole reply if it makes none. #}
{% macro final_answer(text, lexicon) -%}
    {%- set boxed = '\\\\boxed\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})+)\}' -%}
    {%- set marker = '(?:' ~ lexicon.final_answer ~ '|\\banswer\*\*:|<answer>|"answer" ?:)' -%}
    case
        when contains({{ text }}, '\boxed{') and regexp_matches({{ text }}, '{{ boxed }}')
            then regexp_extract_all({{ text }}, '{{ boxed }}', 1)[-1]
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
        when regexp_matches({{ text }}, '^\W*{{ lexicon.bare_refusal }}\W*$') then true
        when regexp_matches(ltrim({{ text }}, '*"( '), '{{ lexicon.refusal }}') then regexp_matches(
            {{ rewrite(text, [
                ('^(?:\W*' ~ lexicon.apology ~ ')*\W*(?:but )?', ''),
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
{% macro conclusion(text, is_word_problem) -%}
    {%- set sum = '[($]*\d[\d,.]*[)%]*(?: [a-z]+)?(?: ?[-+*/x^] ?[($]*\d[\d,.]*[)%]*(?: [a-z]+)?)+ ?= ?' -%}
    {%- set sentence_end = '[.!?]\s+|\n' -%}
    case
        when not regexp_matches({{ text }}, '\d') then {{ text }}
        when not ({{ is_word_problem }} or contains({{ text }}, '=')) then {{ text }}
        else {{ rewrite(
            "case when (" ~ is_word_problem ~ " or regexp_matches(" ~ text ~ ", '" ~ sum ~ "'))"
            ~ " and not regexp_matches(" ~ text ~ ", '^\W*\d[\d,.]*(?: \w+)?\**(?:\.?\s*\\n|\d\. |\*\*)')"
            ~ " then list_filter(regexp_split_to_array(" ~ text ~ ", '" ~ sentence_end ~ "'),"
            ~ " lambda sentence: regexp_matches(sentence, '\d'))[-1] else " ~ text ~ " end",
            [(sum, ''), ('(^\W*|\\b(?:or|and|so|is) |, )[a-z] ?= ?(-?\d[\d./]*(?:$|[,$]| [a-z]{2}))', '\\1\\2')]
        ) }}
    end
{%- endmacro %}


{# A claim that is a formula, as one word: its signs and brackets matter and its spaces do not. Else null. #}
{% macro formula(text) -%}
    {%- set term = '(?:\\\\[a-z]+|sqrt|sin|cos|tan|log|ln|exp|[a-z]{1,2}\\b|[-+*/^=<>≤≥√π∞!|_(){}\[\],.$\d ])' -%}
    {%- set sign = '[\^=<>≤≥√π∞]|\\\\[a-z]|[\w)] ?\+ ?[\w(]|[\d)] ?\* ?[\w(]|\\b\d*[a-z] [-*/] [\w(]|\d[a-z][-/]\w|[(\[]-?\d+, ?-?\d+[)\]]|\w\(\w\)' -%}
    case when regexp_matches({{ text }}, '{{ sign }}') then list_transform(
        [regexp_extract({{ text }}, '(?:^|\bis |: )\s*({{ term }}+?)\.?\s*(?:$|\n)', 1)],
        lambda found: case when regexp_matches(found, '{{ sign }}') then {{ rewrite('found', [
            ('^\*\*|\*\*$|[\s$]', ''), ('\\\\?sqrt', '√'), ('[{(](\w+)[})]', '\\1'), ('(\d)\*([a-zπ√(])', '\\1\\2'),
        ]) }} end
    )[1] end
{%- endmacro %}
