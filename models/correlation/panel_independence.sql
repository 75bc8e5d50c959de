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

-- The chances of 0, 1, 2… right answers, built up one independent member at a time.
independent as (
    select
        {{ panel }},
        list_reduce(
            list([1 - accuracy, accuracy] order by model),
            lambda so_far, member: list_transform(
                range(1, len(so_far) + 2),
                lambda place: coalesce(so_far[place], 0) * member[1] + coalesce(so_far[place - 1], 0) * member[2]
            )
        ) as chances
    from {{ ref('int_member_accuracy') }}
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
        independent.chances, lambda chance, place: chance * {{ majority_credit('(place - 1)', 'means.n_members') }}
    )) as independent_most_right_rate,
    independent_most_right_rate - observed.most_right_rate as dependence_loss
from means
left join observed using ({{ panel }})
left join independent using ({{ panel }})
order by {{ panel }}
