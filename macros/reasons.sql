{# agreement_verdict and escalation_policy share these parts of a reason. Each reads the columns of a verdict. #}

{# Ends the sentence about an interval that still contains the limit. #}
{% macro unsettled_words(limit) -%}
    case doubt
        when 'too_near' then ': too near the limit, the ' || {{ limit }} || ', to say how many labels would settle it.'
        else ': too few to tell whether that meets the ' || {{ limit }} || '.'
    end
{%- endmacro %}


{# Says whether the items that are left to label could settle the verdict. #}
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


{# Whether the string rules graded answers in the row's task class, and seem to read it badly. #}
{% macro is_misread() -%}
    (collection, task_class) in (
        select (collection, task_class) from {{ ref('reading_issues') }} where withholds_certificates
    )
{%- endmacro %}


{% macro misread_words() -%}
    ', but that rests on the string rules, which seem to misread this task class. See reading_issues.'
{%- endmacro %}
