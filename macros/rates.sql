{# The three columns name_rate, name_low and name_high. #}
{% macro rate_columns(name, k, n, suffix='_rate') -%}
    {{ k }} / nullif({{ n }}, 0) as {{ name }}{{ suffix }},
    wilson_low({{ k }}, {{ n }}) as {{ name }}_low,
    wilson_high({{ k }}, {{ n }}) as {{ name }}_high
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
