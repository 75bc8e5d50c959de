{% macro gold_option(gold, options, n_options) -%}
    case
        when strlen(trim({{ gold }})) = 1 and ascii(upper(trim({{ gold }}))) - 64 between 1 and {{ n_options }}
            then upper(trim({{ gold }}))
        else chr(64 + list_position({{ options }}, {{ gold }}))
    end
{%- endmacro %}
