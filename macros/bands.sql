{#
    The part, from 1 to `n_parts`, in which `value` lies among the rows of its `partition`. It is null where the value
    is. Equal values share the part in which their middle lies. Each row stands for `n` items.
#}
{% macro part_of(value, n_parts, partition, n='1') -%}
    {%- set in_order = 'partition by ' ~ partition ~ ' order by ' ~ value -%}
    {%- set n_stated = 'sum(if(' ~ value ~ ' is null, 0, ' ~ n ~ '))' -%}
    {%- set n_up_to_here = n_stated ~ ' over (' ~ in_order ~ ')' -%}
    {%- set n_equal = n_stated ~ ' over (' ~ in_order ~ ' range current row)' -%}
    case
        when {{ value }} is not null
            then 1 + (
                {{ n_parts }} * (2 * {{ n_up_to_here }} - {{ n_equal }})
                // (2 * {{ n_stated }} over (partition by {{ partition }}))
            )::integer
    end
{%- endmacro %}


{# The confidence that decides the band of a vote. It is null for a larger panel, whose bands go by its votes. #}
{% macro banding_confidence(vote) -%}
    case when {{ vote }}.n_members = 1 and {{ vote }}.votes = 1 then {{ vote }}.mean_confidence end
{%- endmacro %}


{# The condition that joins a panel's question to its row of int_vote_bands. #}
{% macro is_in_band(vote, bands) -%}
    {%- for column in ['collection', 'task_class', 'panel', 'votes'] %}
        {{ vote }}.{{ column }} = {{ bands }}.{{ column }} and
    {%- endfor %}
    coalesce({{ banding_confidence(vote) }}, -1)
    between coalesce({{ bands }}.confidence_from, -1) and coalesce({{ bands }}.confidence_to, -1)
{%- endmacro %}
