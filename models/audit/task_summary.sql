-- One row per task class: what to do with its items, and which systems and judges lead.
{% set task = 'collection, task_class' %}

with leaders as (
    select * from {{ ref('int_leading_panels') }}
),

verdicts as (
    select * from {{ ref('agreement_verdict') }}
    semi join leaders using ({{ task }}, panel)
),

surest as (
    select
        {{ task }},
        any_value(verdict) filter (where band = 1) as verdict,
        any_value(doubt) filter (where band = 1) as doubt,
        sum(n_questions + n_disputed) as n_labels
    from verdicts
    where slice_kind = 'all'
    group by all
),

needs as (
    select * from {{ ref('label_needs') }}
    where purpose = 'accept'
),

scores as (
    select
        scores.*,
        good.direction,
        first(scores.system) over (
            partition by {{ task }} order by good.direction * scores.estimate desc nulls last, scores.system asc
        ) as top_system
    from {{ ref('system_scores') }} as scores
    semi join leaders using ({{ task }}, panel)
    inner join {{ ref('int_good_labels') }} as good using ({{ task }}, outcome)
    where scores.system is not null
),

behind as (
    select
        {{ task }},
        scores.system
    from scores
    inner join {{ ref('system_comparison') }} as pairs using ({{ task }}, panel, outcome)
    where
        pairs.is_different and pairs.system_a = least(scores.system, scores.top_system)
        and pairs.system_b = greatest(scores.system, scores.top_system)
),

boards as (
    select * from {{ ref('leaderboard') }}
    semi join leaders using ({{ task }}, panel)
),

systems as (
    select
        {{ task }},
        list(system order by direction * estimate desc, system asc)
        filter (where direction is not null and estimate is not null and behind.system is null) as best_systems
    from scores
    left join behind using ({{ task }}, system)
    anti join boards using ({{ task }})
    group by all
    union all
    select
        {{ task }},
        list(system order by rating desc, system asc) filter (where rank_low = 1 and league = 1) as best_systems
    from boards
    group by all
),

rivals as (
    select
        {{ task }},
        leading_model,
        if(judge_a = leading_model, judge_b, judge_a) as rival,
        if(judge_a = leading_model, difference, -difference) as gain,
        is_different
    from {{ ref('judge_comparison') }}
    where leading_model in (judge_a, judge_b) and not (is_panel_a or is_panel_b)
),

judges as (
    select
        {{ task }},
        list_prepend(leading_model, list(rival order by gain, rival) filter (where not is_different or gain < 0))
            as best_judges
    from rivals
    group by {{ task }}, leading_model
),

decided as (
    select
        {{ task }},
        case
            when leaders.panel is null then 'no_panel'
            when if(leaders.n_unlabelled > 0, leaders.n_accepted, leaders.n_acceptable) > 0 then 'accept'
            when coalesce(surest.n_labels, 0) = 0 then 'no_labels'
            when surest.verdict = 'escalate' then 'too_wrong'
            -- A certified band accepts nothing while each of its answers has too few labels of its own.
            when surest.verdict = 'certify' and needs.status in ('first', 'open') then 'too_few_labels'
            when surest.doubt is null or not ({{ is_short_of_labels('surest.doubt') }}) then 'withheld'
            -- The decision must ask for labels only where the advice on labelling does.
            when needs.status in ('first', 'open') then 'too_few_labels'
            when surest.doubt = 'too_near' or needs.status = 'hopeless' then 'too_near'
            when surest.doubt = 'too_few_questions' or needs.status = 'not_worth_it' then 'too_few_items'
            else 'too_few_labels'
        end as decision,
        pools.* exclude ({{ task }}),
        leaders.* exclude ({{ task }}),
        systems.best_systems
    from {{ ref('int_left_to_label') }} as pools
    left join leaders using ({{ task }})
    left join surest using ({{ task }})
    left join needs using ({{ task }})
    left join systems using ({{ task }})
)

select
    {{ task }},
    decided.panel,
    decided.members,
    decided.decision,
    decided.n_task_questions as n_items,
    coalesce(decided.n_unlabelled, decided.n_left_to_label) as n_unlabelled,
    coalesce(decided.n_accepted, 0) as n_accepted,
    decided.error_rate,
    decided.error_bound,
    good.good_label,
    good.outcome,
    decided.best_systems,
    judges.best_judges
from decided
left join {{ ref('int_good_labels') }} as good using ({{ task }})
left join judges using ({{ task }})
order by {{ task }}
