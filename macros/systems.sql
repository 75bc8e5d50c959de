{#
    One row per panel of `panels` and item of its task class, with what the estimator knows of the item. Items on which
    people tie are left out. An item that a member left unanswered stays, and such items are a stratum of their own.

    `is_checked` is false for a gold that a random review could have drawn and did not. The drawn ones stand for it.
#}
{% macro scored_items(panels, questions, panel_labels, gold_reviews) %}
    select
        questions.*,
        panel,
        reviews.gold_review,
        labels.stratum,
        labels.has_answer,
        labels.answer,
        labels.answer_key,
        coalesce(labels.layer, 'own') as layer_if_labelled,
        coalesce(labels.layer != 'sampled' or labels.outcome is not null, true) as is_checked
    from {{ questions }} as questions
    inner join {{ panels }} using (collection, task_class)
    left join {{ panel_labels }} as labels using (collection, task_class, panel, question_id)
    left join {{ gold_reviews }} as reviews using (collection, task_class)
    where not questions.is_disputed
{% endmacro %}


{#
    Adds `said_share` and `gold_share` to `verdicts`: how much of the win its columns `said` and `gold_label` give to
    the first output. A share is null where there is no such verdict. `sides` holds rows of int_pair_sides.
#}
{% macro with_shares_of_a(verdicts, sides) %}
    select * from {{ verdicts }}
    {%- for verdict, share in [('said', 'said_share'), ('gold_label', 'gold_share')] %}
        left join (select collection, task_class, label as {{ verdict }}, share_of_a as {{ share }} from {{ sides }})
            using (collection, task_class, {{ verdict }})
    {%- endfor %}
{% endmacro %}
