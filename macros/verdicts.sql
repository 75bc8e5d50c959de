{# The fit of a leaderboard holds a figure for each pair of systems. #}
{% macro most_rated_systems() %}1000{% endmacro %}


{# A judge errs differently on each system, so a system with fewer labels of its own has no estimate. #}
{% macro fewest_labels_of_a_system() -%}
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


{# How a reason goes on where the interval still holds the limit. These two read the columns of a verdict. #}
{% macro unsettled_words(limit) -%}
    case doubt
        when 'too_near' then ': too near the limit, the ' || {{ limit }} || ', to say how many labels would settle it.'
        else ': too few to tell whether that meets the ' || {{ limit }} || '.'
    end
{%- endmacro %}


{% macro budget_words() -%}
    case
        when labels_needed is not null then 'More labels would probably settle it.'
        when doubt = 'too_few_questions' then concat(
            if(n_left_to_label = 0, 'Nothing is left to label', printf('The %,d left to label may not be enough', n_left_to_label)),
            case
                when questions_needed <= greatest(1000, 10 * n_task_questions)
                    then printf('; it would take about %,d more labelled items.', questions_needed)
                else '; it would take over ten times as many items.'
            end
        )
    end
{%- endmacro %}


{# Of a row's task class: whether the string rules graded answers there, and seem to read it badly. #}
{% macro is_misread() -%}
    (collection, task_class) in (
        select (collection, task_class) from {{ ref('reading_issues') }} where withholds_certificates
    )
{%- endmacro %}


{% macro misread_words() -%}
    ', but that rests on the string rules, which seem to misread this task class. See reading_issues.'
{%- endmacro %}


{# The two sides of leniency. `labels` has an answer and its question; `commonest`, a row of int_commonest_gold. #}
{% macro has_other_gold(labels, commonest) -%}
    case
        when {{ labels }}.scale is null then not list_contains({{ labels }}.golds, {{ commonest }}.gold)
        else not rules.is_near({{ labels }}.golds[1]::double - {{ commonest }}.gold::double, {{ labels }}.tolerance)
    end
{%- endmacro %}


{% macro gives_commonest(labels, commonest) -%}
    case
        when {{ labels }}.scale is null then {{ labels }}.answer_key = {{ commonest }}.answer_key
        else rules.is_near(rules.score_of({{ labels }}.answer_key) - {{ commonest }}.gold::double, {{ labels }}.tolerance)
    end
{%- endmacro %}
