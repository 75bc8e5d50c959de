-- One row per task class and purpose of labelling: whether to go on, and about how many more labels it takes.
{% set task = 'collection, task_class' %}
{% set first_labels = 50 %}

with tasks as (
    select
        {{ task }},
        pools.n_task_questions - pools.n_left_to_label as n_labels,
        pools.n_left_to_label as n_left,
        leaders.panel,
        coalesce(if(n_left > 0, leaders.n_accepted, leaders.n_acceptable), 0) > 0 as accepts_some
    from {{ ref('int_left_to_label') }} as pools
    left join {{ ref('int_leading_panels') }} as leaders using ({{ task }})
),

-- Labels that follow one panel's votes would bias another's figures, so several panels get labels at random.
panels as (
    select
        {{ task }},
        count(distinct panel) = 1 as is_only_panel
    from {{ ref('panel_members') }}
    group by all
),

accepting as (
    select
        {{ task }},
        tasks.n_labels,
        tasks.n_left,
        'accept' as purpose,
        case
            when tasks.n_left = 0 then 'complete'
            when tasks.n_labels < {{ first_labels }} and tasks.panel is not null then 'first'
            when aims.is_worth_it then 'open'
            when aims.band is not null then 'not_worth_it'
            when tasks.accepts_some then 'settled'
            else 'hopeless'
        end as status,
        aims.is_aimed and panels.is_only_panel and status in ('first', 'open') as has_aim,
        case status
            when 'first' then {{ first_labels }} - tasks.n_labels
            -- Four labels in five go to the aim, and the fifth to whichever items have the fewest so far.
            when 'open' then aims.n_needed / greatest(if(has_aim, 0.8, 0), aims.share)
        end as n_wanted,
        case when has_aim then aims.band end as band,
        case when has_aim then aims.answer end as answer
    from tasks
    left join {{ ref('int_label_aims') }} as aims using ({{ task }})
    left join panels using ({{ task }})
),

-- Battles are labelled at random, so a rare system gets few labels. A leaderboard therefore goes by its median system.
-- Dividing by 700 turns points of rating into the chance that a system beats its equal: 35 points are 5%.
boards as (
    select
        {{ task }},
        1.5 * {{ fewest_labels_of_a_system() }} - median(n_labelled) as n_typical_lacks,
        median(coalesce((rating_high - rating_low) / 2 / 700, 1)) as margin,
        count(*) as n_systems
    from {{ ref('leaderboard') }}
    semi join tasks using ({{ task }}, panel)
    group by all
),

rating as (
    select
        {{ task }},
        tasks.n_labels,
        tasks.n_left,
        'scores' as purpose,
        true as has_systems,
        nullif(margin, 1) as widest_margin,
        (tasks.n_labels + tasks.n_left) / 2 - tasks.n_labels as n_to_half,
        case
            when tasks.n_left = 0 then 'complete'
            when tasks.n_labels < {{ first_labels }} or (n_typical_lacks > 0 and margin = 1) then 'first'
            when margin <= {{ settled_margin() }} then 'settled'
            when n_to_half > 0 then 'open'
            else 'not_worth_it'
        end as status,
        case status
            when 'first'
                then greatest({{ first_labels }} - tasks.n_labels, 20, 10 * ceil(n_typical_lacks * n_systems / 20))
            when 'open'
                then least(tasks.n_labels * coalesce(pow(widest_margin / {{ settled_margin() }}, 2) - 1, 1), n_to_half)
        end as n_wanted
    from boards
    inner join tasks using ({{ task }})
),

pools as (
    select
        {{ task }},
        system as own_system,
        count(*) filter (where {{ waits_for_label() }}) as n_waiting,
        any_value(coalesce(scale[2] - scale[1], 1)) as span
    from {{ ref('questions') }}
    where not is_left_out
    group by all
),

-- Where no item names a system, the score of all the items stands in for one.
scores as (
    select
        {{ task }},
        scores.* exclude ({{ task }}),
        pools.n_waiting,
        (scores.estimate_high - scores.estimate_low) / 2 / pools.span as margin
    from {{ ref('system_scores') }} as scores
    semi join tasks using ({{ task }}, panel)
    semi join {{ ref('int_good_labels') }} using ({{ task }}, outcome)
    inner join pools using ({{ task }})
    anti join boards using ({{ task }})
    where scores.system is not distinct from pools.own_system
    qualify scores.system is not null or count(scores.system) over (partition by {{ task }}) = 0
),

-- A margin shrinks with the root of the labels. One that all the labels would not settle gets half of them, since the
-- other half would narrow it by under a third.
wants as (
    select
        *,
        n_labelled * (pow(margin / {{ settled_margin() }}, 2) - 1) as n_to_settle,
        estimate is null and n_waiting > 0 and n_labelled + n_waiting >= {{ fewest_labels_of_a_system() }}
            as is_lacking,
        case
            when estimate is not null and n_to_settle > 0 and n_waiting > 0
                then if(n_to_settle <= n_waiting, n_to_settle, n_items / 2 - n_labelled) / n_waiting
        end as share_wanted
    from scores
),

scoring as (
    select
        {{ task }},
        tasks.n_labels,
        tasks.n_left,
        'scores' as purpose,
        count(system) > 0 as has_systems,
        max(margin) as widest_margin,
        case
            when tasks.n_left = 0 then 'complete'
            when tasks.n_labels < {{ first_labels }} or bool_or(is_lacking) then 'first'
            when max(share_wanted) > 0 then 'open'
            when count(*) = count(*) filter (where margin <= {{ settled_margin() }}) then 'settled'
            else 'not_worth_it'
        end as status,
        case status
            when 'first'
                then greatest(
                    {{ first_labels }} - tasks.n_labels,
                    sum(greatest({{ fewest_labels_of_a_system() }} - n_labelled, 0)) filter (where is_lacking),
                    if(bool_or(is_lacking), 20, 0)
                )
            when 'open' then max(share_wanted) * tasks.n_left
        end as n_wanted
    from wants
    inner join tasks using ({{ task }})
    group by {{ task }}, tasks.n_labels, tasks.n_left
),

purposes as (
    select * from accepting  -- noqa: AM07
    union all by name
    select * from scoring
    union all by name
    select * from rating
)

select
    {{ task }},
    purpose,
    (purpose = 'scores') = coalesce(bool_or(has_systems) over (partition by {{ task }}), false) as is_default,
    n_labels,
    status,
    case
        when n_wanted is not null
            then least(if(status = 'first', n_wanted, 10 * ceil(n_wanted / 10)), n_left)::bigint
    end as labels_needed,
    band,
    answer,
    widest_margin
from purposes
order by {{ task }}, purpose
