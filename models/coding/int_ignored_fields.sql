-- One row per task class and optional field or file that does not fit. Older collections may use these names for
-- something else, so it is ignored and stops no build.
{% set task = 'collection, task_class' %}

with questions as (
    select * from {{ ref('int_questions') }}
),

fields as (
    select
        {{ task }},
        unnest(['answer_type', 'tolerance', 'scale', 'position', 'gold']) as field,
        unnest([
            'text, number, math or exact', 'a number from 0', 'the lowest and the highest score, as in [1, 5]',
            'a number', 'one score on the scale'
        ]) as fitting,
        unnest([
            case when stated.answer_type is null then stated.given_type end,
            stated.unreadable_tolerance,
            case when stated.scale is null then stated.given_scale end,
            stated.unreadable_position,
            case
                when scales.scale is not null and {{ gold_score('stated.golds', 'scales.scale') }} is null
                    then array_to_string(stated.golds, ', ')
            end
        ]) as value
    from {{ ref('stg_questions') }} as stated
    left join {{ ref('stg_scales') }} as scales using ({{ task }})
    where stated.is_object
),

sides as (
    select distinct {{ task }} from {{ ref('int_pair_sides') }}
    where has_battles
),

tasks as (
    select
        {{ task }},
        count(*) as n_questions
    from questions
    group by all
)

select
    {{ task }},
    count(value) as n_found,
    count(*) as n_checked,
    printf(
        '`%s` is ignored on %,d of %,d questions, where it is "%s" or the like. It must be %s.',
        field, n_found, n_checked, left(min(value), 40), fitting
    ) as message
from fields
group by {{ task }}, field, fitting
having count(value) > 0
union all
select
    {{ task }},
    n_questions as n_found,
    n_questions as n_checked,
    '`scale` is ignored, since ' || fault || '. A task class has one scale, and no options beside it.' as message
from {{ ref('stg_scales') }}
where fault is not null
union all
select
    collection,
    questions.task_class,
    count(*) filter (where {{ gold_score('reviews.golds', 'questions.scale') }} is null) as n_found,
    count(*) as n_checked,
    printf('The `gold` of %,d of %,d reviews is ignored. It must be one score on the scale.', n_found, n_checked)
        as message
from {{ ref('stg_reviews') }} as reviews
inner join questions using (collection, question_id)
where questions.scale is not null and reviews.golds is not null
group by collection, questions.task_class
having n_found > 0
union all
select
    collection,
    questions.task_class,
    count(*) filter (where not questions.has_both_orders) as n_found,
    count(*) as n_checked,
    printf(
        '`swapped_answer` is ignored on %,d of %,d answers that have it. It needs options that are two candidates, '
        || 'with or without a tie, and a collection with no commitment log.',
        n_found, n_checked
    ) as message
from {{ ref('stg_answers') }} as answers
inner join questions using (collection, question_id)
where answers.swapped_answer is not null
group by collection, questions.task_class
having n_found > 0
union all
select
    collection,
    tasks.task_class,
    tasks.n_questions as n_found,
    tasks.n_questions as n_checked,
    files.file || ' is not read. If it holds ratings, put it directly in ratings/, give each row `question_id`, '
    || '`rater` and `rating`, and seal the collection again.' as message
from {{ ref('stg_files') }} as files
inner join tasks using (collection)
where files.is_passed_over
union all
select
    {{ task }},
    count(*) filter (where system_a is null or system_b is null or sides.task_class is null) as n_found,
    count(*) as n_checked,
    printf(
        '%,d of %,d items are left out of the leaderboard, since %s.', n_found, n_checked,
        case
            when count(sides.task_class) > 0 or count(system_a != system_b) = 0
                then 'they do not name both of their systems'
            when greatest(count(distinct system_a), count(distinct system_b)) > {{ most_rated_systems() }}
                then 'a side has over {{ most_rated_systems() }} different systems'
            else 'their verdicts are not known to be the sides A and B. Say which are, as in --labels A=won,B=lost,tie'
        end
    ) as message
from questions
left join sides using ({{ task }})
group by {{ task }}
having n_found > 0 and count(coalesce(system_a, system_b)) > 0
