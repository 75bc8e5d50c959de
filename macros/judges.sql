{# One row per judge and labelled question: whether it is right. A panel of one would only repeat its member. #}
{% macro judge_outcomes(grid, panel_questions) %}
    select collection, task_class, question_id, model as judge, false as is_panel, answer_key, is_correct
    from {{ grid }}
    where is_correct is not null
    union all
    select collection, task_class, question_id, panel, true, answer_key, is_right
    from {{ panel_questions }}
    where status = 'graded' and n_members > 1
{% endmacro %}


{#
    For each `key` of `outcomes` (group_id, weight, n, is_a_right, is_b_right): how two judges do on the same questions.
    Weights and groups make a label count for less than one. `worth` scales the counts of McNemar's test down to match.
#}
{% macro contest(outcomes, key) %}
    with _groups as (
        select
            {{ key }},
            sum(n) as n_questions,
            sum(n * (is_a_right > is_b_right)::integer) as n_only_a_right,
            sum(n * (is_a_right < is_b_right)::integer) as n_only_b_right,
            fsum(n * weight) as total,
            fsum(n * weight * is_b_right::integer) as b_right,
            fsum(n * weight * (is_a_right > is_b_right)::integer) as only_a,
            fsum(n * weight * (is_a_right < is_b_right)::integer) as only_b,
            fsum(n * weight * weight) as squared_weights,
            fsum(n * weight * weight * (is_a_right != is_b_right)::integer) as own_squares,
            if(group_id is null, own_squares, pow(only_a - only_b, 2)) as group_squares
        from {{ outcomes }}
        group by {{ key }}, group_id
    ),
    _summed as (
        select {{ key }}, internal.stable(fsum(columns(* exclude ({{ key }})))) from _groups
        group by {{ key }}
    )
    select
        {{ key }},
        n_questions::bigint as n_questions,
        n_only_a_right::bigint as n_only_a_right,
        n_only_b_right::bigint as n_only_b_right,
        b_right / nullif(total, 0) as b_accuracy,
        (only_a - only_b) / nullif(total, 0) as difference,
        coalesce((only_a + only_b) / nullif(greatest(own_squares, group_squares), 0), total / nullif(squared_weights, 0))
            as worth,
        total * worth as effective_size,
        only_a * worth as effective_only_a,
        only_b * worth as effective_only_b
    from _summed
{% endmacro %}


{#
    One row per task class and model that acts as a judge there: the task class has a scale, named labels or two
    options, or the model is a panel of one. Three or more unnamed options are taken for those of an exam.
#}
{% macro judging_models(summaries, questions, members) %}
    select collection, task_class, model from {{ summaries }}
    semi join (
        select collection, task_class from {{ questions }}
        where scale is not null or (has_fixed_options and (options is not null or n_options = 2))
    ) using (collection, task_class)
    union
    select collection, task_class, model from {{ members }}
    where n_members = 1
{% endmacro %}


{# People's label for a row of `questions`, in the user's own words. Several right answers are joined. #}
{% macro label_text(question) -%}
    array_to_string({{ gold_names(question) }}, ' / ')
{%- endmacro %}


{# An answer as a reader knows it: the option's text or the score. It is null in open form. #}
{% macro known_answer(answer_key, question) -%}
    case
        when {{ question }}.is_choice then {{ option_name(answer_key, question ~ '.options') }}
        when rules.is_score({{ answer_key }}) then printf('%.15g', rules.score_of({{ answer_key }}))
    end
{%- endmacro %}


{# A judge's whole reply stands in for its explanation, where it is more than another spelling of the verdict. #}
{% macro if_it_says_more(reply, verdict) -%}
    case when length({{ reply }}) > length({{ verdict }}) + 20 then {{ reply }} end
{%- endmacro %}


{# Lists each row of int_judge_cells twice: under the `letter` of its gold, and under that of the judge's answer. #}
{% macro by_label(cells) %}
    select
        collection, task_class, judge, is_panel, group_id, weight,
        unnest([gold, said]) as letter,
        unnest([n, 0]) as n_gold,
        unnest([0, n]) as n_said,
        unnest([if(gold = said, n, 0), 0]) as n_caught
    from {{ cells }}
    where scale is null
{% endmacro %}
