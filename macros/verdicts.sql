{# Compares an interval for precision with `min_precision`. #}
{% macro verdict(precision_low, precision_high) -%}
    case
        when {{ precision_low }} >= {{ var('min_precision') }} then 'certify'
        when {{ precision_high }} < {{ var('min_precision') }} then 'escalate'
        else 'inconclusive'
    end
{%- endmacro %}


{#
    How many more than n labelled questions would move the Wilson interval off `min_precision`, at the present rate.
    Null where the rate is unknown, or is `min_precision` itself.
#}
{% macro labels_needed(precision, n, z=none) -%}
    {%- set bar, z = var('min_precision'), z or z95() -%}
    case when abs({{ precision }} - {{ bar }}) > 1e-9 then
        greatest(1, try_cast(ceil(pow({{ z }} / ({{ precision }} - {{ bar }}), 2) * {{ bar }} * (1 - {{ bar }})) as bigint) - {{ n }})
    end
{%- endmacro %}


{% macro percent(rate) -%}
    printf('%.1f%%', 100 * ({{ rate }})::double)
{%- endmacro %}


{% macro lift_in_words(row) -%}
    coalesce(printf('%.2f', {{ row }}.lift), if({{ row }}.lift_is_infinite, 'infinite', 'undefined'))
{%- endmacro %}
