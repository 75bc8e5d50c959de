-- One row per panel: how many independent votes its members are worth, and what independence would have bought.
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
        count(*) as n_questions,
        avg({{ majority_credit('n_correct', 'n_members') }}) as most_right_rate
    from {{ ref('int_panel_questions') }}
    where status = 'graded'
    group by all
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
    round(independent_most_right_rate - observed.most_right_rate, 10) + 0 as dependence_loss
from means
left join observed using ({{ panel }})
left join independent using ({{ panel }})
order by {{ panel }}
