-- One row per verdict of a task class that compares two outputs: how much of the win it gives to the first.
-- A task class has rows only if each of its options names a side or a tie.
{% set noun = '(?:[a-z]+[ _])?' %}

with tasks as (
    select
        collection,
        task_class,
        any_value(coalesce(options, case n_options when 2 then ['A', 'B'] when 3 then ['A', 'B', 'C'] end)) as labels,
        count(options) = 0 as is_third_a_tie,
        count(*) filter (where system_a != system_b) > 0
        and greatest(count(distinct system_a), count(distinct system_b)) <= {{ most_rated_systems() }} as has_battles
    from {{ ref('int_questions') }}
    where has_fixed_options and (system_a is not null or has_two_outputs)
    group by all
),

-- A judge whose two orders differ says "tie", even where that is no option.
verdicts as (
    select
        *,
        unnest(list_distinct(list_append(labels, 'tie'))) as label
    from tasks
    where labels is not null
),

sides as (
    select
        *,
        case
            when rules.picks_neither(label) then 0.5
            when is_third_a_tie and label = 'C' then 0.5
            when regexp_full_match(lower(label), '{{ noun }}(?:a|1|first|left)') then 1
            when regexp_full_match(lower(label), '{{ noun }}(?:b|2|second|right)') then 0
        end::double as share_of_a
    from verdicts
)

select
    collection,
    task_class,
    label,
    share_of_a,
    has_battles
from sides
qualify bool_and(share_of_a is not null) over (partition by collection, task_class)
