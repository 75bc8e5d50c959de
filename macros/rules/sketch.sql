{#
    A test a hundred times cheaper than `equivalence`, which every 'same' pair passes: all the words of one
    key's claim, kinds aside, are in the other key. Words are hashed to the bits of one number.
#}
{% macro sketch_columns(key) -%}
    {{ word_bits('string_split(' ~ key ~ ", ' ')") }} as key_sketch,
    {{ word_bits('list_filter(string_split(split_part(' ~ key ~ ", ' ; ', 1), ' '), lambda word: not starts_with(word, '('))") }}
        as claim_sketch
{%- endmacro %}


{% macro may_be_same(one, other) -%}
    ({{ one }}.claim_sketch & ~{{ other }}.key_sketch = 0 or {{ other }}.claim_sketch & ~{{ one }}.key_sketch = 0)
{%- endmacro %}


{% macro word_bits(words) -%}
    coalesce(list_bit_or(list_transform({{ words }}, lambda word: (1::ubigint << (hash(word) % 64)) | (1::ubigint << (hash(word) >> 58)))), 0)
{%- endmacro %}
