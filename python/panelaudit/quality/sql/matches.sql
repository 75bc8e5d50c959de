-- Matches the two collections' questions, and puts the new collection into the baseline's task classes.

-- One row per question id that both have.
create table shared_ids as
with pairs as (
    select
        question_id,
        old.task_class,
        new.task_class as new_task_class,
        old.group_id,
        old.is_ranked and new.is_ranked as is_labelled,
        -- A week without any label has lost none.
        new.task_class in (select task_class from checked.questions where gold is not null or is_ranked) as has_labels,
        {% for side in ['old', 'new'] %}
            case when old.options != new.options then list_transform({{ side }}.options, lambda text: rules.plain(text)) end
                as {{ side }}_options,
            -- An option is known by its text where both sides have texts, so that shuffling changes no gold.
            list_sort(list_distinct(list_transform(
                case when old.options is null or new.options is null then {{ side }}.gold else {{ gold_names(side) }} end,
                lambda text: lower(rules.plain(text))
            ))) as {{ side }}_gold,
        {% endfor %}
        -- A text that only one side stores is no evidence of a change.
        coalesce(rules.plain(old.question) != rules.plain(new.question), false)
        or old.n_options is distinct from new.n_options
        or old.scale is distinct from new.scale as is_reworded
    from baseline.questions as old
    inner join checked.questions as new using (question_id)
)

select
    question_id,
    task_class,
    new_task_class,
    group_id,
    is_labelled,
    case
        when is_reworded or list_sort(old_options) != list_sort(new_options) then 'changed_question'
        when has_labels and old_gold is not null and old_gold is distinct from new_gold then 'changed_gold'
        when old_options != new_options then 'options_reordered'
    end as change
from pairs;

-- One row per task class of the new collection that has a counterpart in the baseline.
create table task_matches as
with old_tasks as (
    select distinct task_class, is_choice from baseline.questions
),

new_tasks as (
    select distinct task_class as new_task_class, is_choice from checked.questions
),

evident as (
    select new_task_class, task_class
    from (
        select new_task_class, task_class, 'infinity'::double as weight
        from new_tasks
        inner join old_tasks on new_task_class = task_class
        union all
        select new_task_class, task_class, count(*)
        from shared_ids
        where change is distinct from 'changed_question'
        group by all
    )
    qualify row_number() over (partition by new_task_class order by weight desc, task_class) = 1
),

-- With no question in common: the one task class of a format that went, and the one that came.
by_elimination as (
    select new_task_class, task_class
    from (from new_tasks anti join evident using (new_task_class))
    inner join (from old_tasks anti join evident using (task_class)) using (is_choice)
    qualify count(*) over (partition by is_choice) = 1
)

from evident
union all
from by_elimination;

-- One row per side and question. `is_shared` also needs its label on both sides.
-- A question that is asked again stays in the baseline's task class.
create table placed_questions as
with same_questions as (
    from shared_ids where change is distinct from 'changed_question'
)

select
    'baseline' as side,
    question_id,
    questions.task_class,
    questions.task_class as own_task_class,
    questions.is_ranked and change is distinct from 'changed_gold' as is_compared,
    coalesce(same_questions.is_labelled, false) as is_shared,
    same_questions.question_id is not null as is_asked_again,
    coalesce(questions.group_id, question_id) as source
from baseline.questions
left join same_questions using (question_id)
union all
select
    'checked',
    question_id,
    coalesce(same_questions.task_class, task_matches.task_class),
    questions.task_class,
    questions.is_ranked and change is distinct from 'changed_gold',
    coalesce(same_questions.is_labelled, false),
    same_questions.question_id is not null,
    coalesce(if(same_questions.question_id is null, questions.group_id, same_questions.group_id), question_id)
from checked.questions
left join same_questions using (question_id)
inner join task_matches on questions.task_class = task_matches.new_task_class;

-- Both grids as one, with the side in place of the collection's name.
create view both_grids as
{% for side in ['baseline', 'checked'] %}
    select grid.* replace (placed.side as collection, placed.task_class as task_class)
    from {{ side }}.answer_grid as grid
    inner join placed_questions as placed on placed.side = '{{ side }}' and grid.question_id = placed.question_id
    {{ 'union all' if not loop.last }}
{% endfor %};
