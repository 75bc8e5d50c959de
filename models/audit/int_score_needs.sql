-- One row per panel with systems' scores or a leaderboard: what more labels would do for their intervals.
-- label_needs says what `outlook`, `lacks_estimate`, `n_to_estimate` and `n_to_settle` mean.
{% set task = 'collection, task_class' %}
{% set panel = task ~ ', panel' %}

with tasks as (
    select * from {{ ref('int_left_to_label') }}
),

-- Battles are labelled at random, so a rare system gets few labels. A leaderboard therefore goes by its median system.
-- Dividing by 700 turns points of rating into the chance that a system beats its equal: 35 points are 5%.
boards as (
    select
        {{ panel }},
        1.5 * {{ fewest_labels_of_a_system() }} - median(n_labelled) as n_typical_lacks,
        median(coalesce((rating_high - rating_low) / 2 / 700, 1)) as margin,
        count(*) as n_systems
    from {{ ref('leaderboard') }}
    group by all
),

board_needs as (
    select
        {{ panel }},
        true as has_systems,
        nullif(margin, 1) as widest_margin,
        n_typical_lacks > 0 and margin = 1 as lacks_estimate,
        greatest(20, 10 * ceil(n_typical_lacks * n_systems / 20)) as n_to_estimate,
        n_task_questions - n_left_to_label as n_labels,
        n_task_questions / 2 - n_labels as n_to_half,
        case
            when margin <= {{ settled_margin() }} then 'settled'
            when n_to_half > 0 then 'open'
            else 'not_worth_it'
        end as outlook,
        least(n_labels * coalesce(pow(widest_margin / {{ settled_margin() }}, 2) - 1, 1), n_to_half) as n_to_settle
    from boards
    inner join tasks using ({{ task }})
),

waiting as (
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
        scores.*,
        waiting.n_waiting,
        (scores.estimate_high - scores.estimate_low) / 2 / waiting.span as margin
    from {{ ref('system_scores') }} as scores
    semi join {{ ref('int_good_labels') }} using ({{ task }}, outcome)
    inner join waiting using ({{ task }})
    anti join boards using ({{ task }})
    where scores.system is not distinct from waiting.own_system
    qualify scores.system is not null or count(scores.system) over (partition by {{ panel }}) = 0
),

-- A margin shrinks with the root of the labels. One that all the labels would not settle gets half of them, since the
-- other half would narrow it by under a third.
wants as (
    select
        *,
        n_labelled * (pow(margin / {{ settled_margin() }}, 2) - 1) as n_more,
        estimate is null and n_waiting > 0 and n_labelled + n_waiting >= {{ fewest_labels_of_a_system() }}
            as is_lacking,
        case
            when estimate is not null and n_more > 0 and n_waiting > 0
                then if(n_more <= n_waiting, n_more, n_items / 2 - n_labelled) / n_waiting
        end as share_wanted
    from scores
),

score_needs as (
    select
        {{ panel }},
        count(system) > 0 as has_systems,
        max(margin) as widest_margin,
        bool_or(is_lacking) as lacks_estimate,
        greatest(
            sum(greatest({{ fewest_labels_of_a_system() }} - n_labelled, 0)) filter (where is_lacking),
            if(lacks_estimate, 20, 0)
        ) as n_to_estimate,
        case
            when max(share_wanted) > 0 then 'open'
            when count(*) = count(*) filter (where margin <= {{ settled_margin() }}) then 'settled'
            else 'not_worth_it'
        end as outlook,
        max(share_wanted) * n_left_to_label as n_to_settle
    from wants
    inner join tasks using ({{ task }})
    group by {{ panel }}, n_left_to_label
)

select * from score_needs  -- noqa: AM07
union all by name
select * exclude (n_labels, n_to_half) from board_needs
