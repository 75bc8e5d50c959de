{# Sets of questions are packed 64 to a word, so that comparing two models costs one step per 64 questions. #}

{% macro word_of(slot) -%}
    ({{ slot }} // 64)::integer
{%- endmacro %}


{# An aggregate: the word whose bits are the slots where the condition holds. #}
{% macro pack(condition, slot) -%}
    bit_or(case when {{ condition }} then 1::ubigint << ({{ slot }} % 64)::ubigint else 0 end)::ubigint
{%- endmacro %}


{% macro n_bits(word) -%}
    bit_count({{ word }})::integer
{%- endmacro %}
