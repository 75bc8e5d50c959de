-- One row per panel of two or more: how many independent votes it is worth, and what independence would have bought.
{% set panel = 'collection, task_class, panel' %}

with correlations as (
    {{ member_pairs(ref('panel_members'), ref('int_pair_correlations')) }}
),

means as (
    select
        {{ panel }},
        n_members,
        round(avg(phi), 10) as phi_mean,
        round(avg(phi_residual), 10) as phi_residual_mean
    from correlations
    group by all
),

members as (
    select
        {{ panel }},
        avg(is_correct::integer) as accuracy
    from {{ ref('int_panel_cells') }}
    where status = 'graded'
    group by {{ panel }}, model
),

-- The linter cannot parse a lambda of two arguments.
independent as (
    select
        {{ panel }},
        {{ chances_of_each_count('list([1 - accuracy, accuracy] order by accuracy)') }} as chances  -- noqa: PRS
    from members
    group by all
),

observed as (
    select
        {{ panel }},
        count(*) filter (where status = 'graded') as n_questions,
        avg({{ majority_credit('n_correct', 'n_members') }}) filter (where status = 'graded') as most_right_rate,
        count(*) as n_answered,
        count(*) filter (where votes < n_members) as n_split
    from {{ ref('int_panel_questions') }}
    group by all
),

-- `import --epoch all` names a judge's runs JUDGE#1, JUDGE#2 and so on.
runs as (
    select
        {{ panel }},
        regexp_extract(min(model), '^(.*\S)#\d+$', 1) as judge
    from {{ ref('panel_members') }}
    group by all
    having bool_and(regexp_matches(model, '\S#\d+$')) and count(distinct regexp_replace(model, '#\d+$', '')) = 1
)

select
    {{ panel }},
    means.n_members,
    coalesce(observed.n_questions, 0) as n_questions,
    means.phi_mean,
    means.phi_residual_mean,
    case
        when 1 + (means.n_members - 1) * means.phi_mean > 0
            then means.n_members / (1 + (means.n_members - 1) * means.phi_mean)
    end as effective_votes,
    observed.most_right_rate,
    list_sum(list_transform(
        range(means.n_members + 1),
        lambda n_right: independent.chances[n_right + 1] * {{ majority_credit('n_right', 'means.n_members') }}
    )) as independent_most_right_rate,
    round(independent_most_right_rate - observed.most_right_rate, 10) + 0 as dependence_loss,
    coalesce(observed.n_answered, 0) as n_answered,
    coalesce(observed.n_split, 0) as n_split,
    runs.judge as runs_of
from means
left join observed using ({{ panel }})
left join independent using ({{ panel }})
left join runs using ({{ panel }})
order by {{ panel }}
