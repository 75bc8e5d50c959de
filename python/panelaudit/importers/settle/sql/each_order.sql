-- One row per new answer and order, as it is stored.
with read as (
    select
        question, kind, model, is_swapped, is_error, confidence, explanation, metadata,
        coalesce(letter, case when spelled.text is null then answers.text else label end) as answer,
        case when letter is not null or keeps_reply then answers.text else reply end as reply,
        case when orders.option_order is null then answers.answer_key end as answer_key,
        case
            -- A score is graded by its distance from the gold.
            when scale is not null then null
            -- Of the answers to unlabelled questions, the refusals alone would count in the accuracy.
            when grade = 'refused' and gold is null and answers.text is null then null
            else grade
        end as grade,
        grader
    from answers
    inner join asked using (question)
    inner join kinds using (kind)
    left join option_orders as orders using (position)
    left join inverted_models using (model)
    left join spelled
        on kinds.task_class = spelled.task_class
        and (inverted_models.model is not null) = is_inverted
        and case when not has_options or orders.option_order is null then answers.text end = spelled.text
        and (reads_scores or not has_options)
    left join (select * rename (kind as shuffled_kind) from unshuffled) as seen
        on kind = shuffled_kind
        and orders.option_order = seen.option_order
        and answers.text is not distinct from seen.text
        and answers.answer_key is not distinct from seen.answer_key
    where run > 0
)

select * replace (case when grade is not null then grader end as grader) from read
