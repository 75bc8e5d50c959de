{# The ends of the Wilson interval for k of n; null where n is 0. z defaults to that of 95%. #}
{% macro wilson_low(k, n, z=none) -%}
    case when {{ k }} = 0 and {{ n }} > 0 then 0 else {{ _wilson_end(k, n, z, '-') }} end
{%- endmacro %}


{% macro wilson_high(k, n, z=none) -%}
    case when {{ k }} = {{ n }} and {{ n }} > 0 then 1 else {{ _wilson_end(k, n, z, '+') }} end
{%- endmacro %}


{% macro _wilson_end(k, n, z, sign) -%}
    {%- set k, z = '(' ~ k ~ ')::double', z or z95() -%}
    ({{ k }} + {{ z }} * {{ z }} / 2 {{ sign }} {{ z }} * sqrt({{ k }} * ({{ n }} - {{ k }}) / nullif({{ n }}, 0) + {{ z }} * {{ z }} / 4))
        / ({{ n }} + {{ z }} * {{ z }})
{%- endmacro %}


{# The three columns name_rate, name_low and name_high. #}
{% macro rate_columns(name, k, n, suffix='_rate') -%}
    {{ k }} / nullif({{ n }}, 0) as {{ name }}{{ suffix }},
    {{ wilson_low(k, n) }} as {{ name }}_low,
    {{ wilson_high(k, n) }} as {{ name }}_high
{%- endmacro %}


{% macro z95() -%}
    1.959963984540054::double
{%- endmacro %}


{# The z at which `n_intervals` intervals share the 5%: Acklam's approximation of the normal tail, good to 1e-8. #}
{% macro shared_z(n_intervals) -%}
    {%- set q = 'sqrt(-2 * ln(0.025 / ' ~ n_intervals ~ '))' -%}
    case when {{ n_intervals }} <= 1 then {{ z95() }} else
        (((((7.784894002430293e-3 * {{ q }} + 3.223964580411365e-1) * {{ q }} + 2.400758277161838) * {{ q }}
            + 2.549732539343734) * {{ q }} - 4.374664141464968) * {{ q }} - 2.938163982698783)
        / ((((7.784695709041462e-3 * {{ q }} + 3.224671290700398e-1) * {{ q }} + 2.445134137142996) * {{ q }}
            + 3.754408661907416) * {{ q }} + 1)
    end
{%- endmacro %}


{# A sum of doubles differs in its last bits with the order of the rows. Ten significant digits do not. #}
{% macro stable(value) -%}
    printf('%.9e', {{ value }})::double
{%- endmacro %}


{# 1 where more than half the members are right, a half where exactly half are. #}
{% macro majority_credit(n_right, n_members) -%}
    (1 + sign(2 * {{ n_right }} - {{ n_members }})) / 2
{%- endmacro %}


{# From a list of independent [miss, hit] chances, the chances of 0, 1, 2… hits. #}
{% macro chances_of_each_count(trials) -%}
    list_reduce(
        {{ trials }},
        lambda so_far, trial: list_transform(
            range(1, len(so_far) + 2),
            lambda place: coalesce(so_far[place], 0) * trial[1] + coalesce(so_far[place - 1], 0) * trial[2]
        )
    )
{%- endmacro %}
