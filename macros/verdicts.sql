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


{# A rate is never rounded to none or all. #}
{% macro percent(rate) -%}
    case
        when {{ rate }} > 0 and {{ rate }} < 0.0005 then '<0.1%'
        when {{ rate }} >= 0.9995 and {{ rate }} < 1 then '>99.9%'
        else printf('%.1f%%', 100 * ({{ rate }})::double)
    end
{%- endmacro %}


{% macro lift_in_words(row) -%}
    coalesce(printf('%.2f', {{ row }}.lift), if({{ row }}.lift_is_infinite, 'infinite', 'undefined'))
{%- endmacro %}
