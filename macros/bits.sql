{# Sets of questions are packed 64 to a word, so that comparing two models costs one step per 64 questions. #}

{% macro word_of(slot) -%}
    ({{ slot }} // 64)::integer
{%- endmacro %}


{# Aggregates rows into one word, in which a slot's bit is set if the condition holds for that slot. #}
{% macro pack(condition, slot) -%}
    bit_or(case when {{ condition }} then 1::ubigint << ({{ slot }} % 64)::ubigint else 0 end)::ubigint
{%- endmacro %}


{% macro n_bits(word) -%}
    bit_count({{ word }})::integer
{%- endmacro %}
