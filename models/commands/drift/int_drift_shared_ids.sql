-- One row per question id that both collections have, and how the question has changed.
with labelled_tasks as (
    select distinct task_class from {{ source('checked', 'questions') }}
    where gold is not null or is_ranked
),

pairs as (
    select
        question_id,
        old.task_class,
        new.task_class as new_task_class,
        old.group_id,
        old.is_ranked and new.is_ranked as is_labelled,
        -- If the checked task class has no labels at all, a missing gold does not count as a changed one.
        new.task_class in (select task_class from labelled_tasks) as has_labels,
        {% for side in ['old', 'new'] %}
            case
                when old.options != new.options then list_transform({{ side }}.options, lambda text: rules.plain(text))
            end as {{ side }}_options,
            -- An option is known by its text where both sides have texts, so that shuffling changes no gold.
            list_sort(list_distinct(list_transform(
                case
                    when old.options is null or new.options is null then {{ side }}.gold else {{ gold_names(side) }}
                end,
                lambda text: lower(rules.plain(text))
            ))) as {{ side }}_gold,
        {% endfor %}
        -- A text that only one side stores is no evidence of a change.
        coalesce(rules.plain(old.question) != rules.plain(new.question), false)
        or (old.n_options is distinct from new.n_options)
        or (old.scale is distinct from new.scale) as is_reworded
    from {{ source('baseline', 'questions') }} as old
    inner join {{ source('checked', 'questions') }} as new using (question_id)
)

select
    question_id,
    task_class,
    new_task_class,
    group_id,
    is_labelled,
    case
        when is_reworded or list_sort(old_options) != list_sort(new_options) then 'changed_question'
        when has_labels and old_gold is not null and (old_gold is distinct from new_gold) then 'changed_gold'
        when old_options != new_options then 'options_reordered'
    end as change
from pairs
