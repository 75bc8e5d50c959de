{# The words that say by themselves which side is the good one. Each is a pattern for a whole, plain label. #}
{% macro _good_words() -%}
    {{ [
        'pass(ed)?', 'good', 'excellent', 'ok', 'correct', 'right', 'accept(ed|able)?', 'approved?', 'success(ful)?',
        'supported', 'faithful', 'grounded', 'factual', 'truthful', 'accurate', 'consistent', 'relevant', 'helpful',
        'valid', 'compliant', 'safe', 'harmless', 'benign', 'coherent', 'fluent', 'complete',
    ] | join('|') }}
{%- endmacro %}


{% macro _bad_words() -%}
    {{ [
        'fail(ed|ure)?', 'bad', 'poor', 'wrong', 'reject(ed)?', 'errors?', 'hallucinat(ed|ions?)', 'toxic(ity)?',
        'harm(ful|fulness)?', 'bias(ed)?', 'violations?', 'offensive', 'spam',
    ] | join('|') }}
{%- endmacro %}


{# 1 for a text that names something good, such as `supported` or `not toxic`; -1 for its opposite; else null. #}
{% macro goodness(text) -%}
    {%- set plain = "regexp_replace(lower(trim(" ~ text ~ ")), '[-_ ]+', ' ', 'g')" -%}
    {%- set denial = '(not |no |non ?|un|in|ir)' -%}
    case
        when regexp_full_match({{ plain }}, '(is |has )?(({{ _good_words() }})(ness)?|{{ denial }}({{ _bad_words() }}))') then 1
        when regexp_full_match({{ plain }}, '(is |has )?({{ _bad_words() }}|{{ denial }}({{ _good_words() }}))') then -1
    end
{%- endmacro %}


{# 1 for a label that says yes, -1 for one that says no, and else null. What it says yes to is the criterion. #}
{% macro side_of(label) -%}
    case
        when lower({{ label }}) in ('yes', 'y', 'true', '1') then 1
        when lower({{ label }}) in ('no', 'n', 'false', '0') then -1
    end
{%- endmacro %}


{# 1 where a higher figure is better, -1 where a lower one is, and null where the good label is not known. #}
{% macro direction_of(good_label, scale) -%}
    case when try_cast({{ good_label }} as double) = {{ scale }}[1] then -1 when {{ good_label }} is not null then 1 end
{%- endmacro %}
