{% macro equivalence(key_a, key_b) -%}
    case
        when {{ key_a }} = {{ key_b }} then 'same'
        when list_has_any(string_split({{ key_a }}, ' '), string_split({{ key_b }}, ' ')) then 'indeterminate'
        else 'different'
    end
{%- endmacro %}
