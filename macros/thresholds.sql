{# A leaderboard's fit holds a figure for each pair of systems, so their number is limited. #}
{% macro most_rated_systems() -%}
    1000
{%- endmacro %}


{# A judge errs differently on each system, so a system with fewer labels of its own has no estimate. #}
{% macro fewest_labels_of_a_system() -%}
    10
{%- endmacro %}


{# An answer with fewer labels is not accepted, even if its band is certified. #}
{% macro fewest_labels_of_an_answer() -%}
    10
{%- endmacro %}


{# A score is settled once its interval reaches no further to either side than this share of the scale. #}
{% macro settled_margin() -%}
    0.05
{%- endmacro %}


{# Fewer groups, even without an error, cannot show how errors cluster. #}
{% macro fewest_groups() -%}
    5
{%- endmacro %}


{# A verdict that would take more labels than this is too near the limit to plan for. #}
{% macro largest_size_to_plan() -%}
    10000
{%- endmacro %}
