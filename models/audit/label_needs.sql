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

-- Each purpose has an `outlook`, which is its status once the first labels are in, and `n_to_settle`, the labels that
-- it takes while it is open. One that `lacks_estimate` first needs `n_to_estimate` labels.
purposes as (
    select
        tasks.*,
        'accept' as purpose,
        case
            when aims.is_worth_it then 'open'
            when aims.band is not null then 'not_worth_it'
            when tasks.accepts_some then 'settled'
            else 'hopeless'
        end as outlook,
        aims.is_aimed and panels.is_only_panel as has_aim,
        -- Four labels in five go to the aim, and the fifth to whichever items have the fewest so far.
        aims.n_needed / greatest(if(has_aim, 0.8, 0), aims.share) as n_to_settle,
        aims.band,
        aims.answer
    from tasks
    left join {{ ref('int_label_aims') }} as aims using ({{ task }})
    left join panels using ({{ task }})
    union all by name
    select
        *,
        'scores' as purpose
    from tasks
    inner join {{ ref('int_score_needs') }} using ({{ task }}, panel)
),

judged as (
    select
        *,
        case
            when n_left = 0 then 'complete'
            when lacks_estimate or (n_labels < {{ first_labels }} and panel is not null) then 'first'
            else outlook
        end as status,
        case status
            when 'first' then greatest({{ first_labels }} - n_labels, n_to_estimate)
            when 'open' then 10 * ceil(n_to_settle / 10)
        end as n_wanted
    from purposes
)

select
    {{ task }},
    purpose,
    (purpose = 'scores') = coalesce(bool_or(has_systems) over (partition by {{ task }}), false) as is_default,
    n_labels,
    status,
    case when n_wanted is not null then least(n_wanted, n_left)::bigint end as labels_needed,
    case when has_aim and status in ('first', 'open') then band end as band,
    case when has_aim and status in ('first', 'open') then answer end as answer,
    widest_margin
from judged
order by {{ task }}, purpose
