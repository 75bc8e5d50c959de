-- One row per row of int_accept_rule: where its verdict is open for want of labels, how many would settle it.
{% set limit = allowed_error() %}

-- If a row's error looks within the limit, the plan is for its weakest test to pass. Otherwise it is for the
-- interval to rise above the limit.
with aimed as (
    select
        rule.*,
        pools.* exclude (collection, task_class),
        if(looks_safe, weakest, standing) as aim,
        case when lacks_groups then sparsest.n_groups_needed - sparsest.n_labelled_groups end
            as n_groups_lacking
    from {{ ref('int_accept_rule') }} as rule
    inner join {{ ref('int_left_to_label') }} as pools using (collection, task_class)
),

planned as (
    select
        *,
        -- The labels that a certificate takes climb steeply with the error, so its plan assumes a more cautious rate.
        case
            when looks_safe
                then internal.size_to_certify(
                    internal.cautious_rate(worst_rate, aim.effective_size, {{ limit }}, 20), {{ limit }}, risk
                )
            else internal.size_to_settle(aim.seen_rate, aim.effective_size, {{ limit }}, aim.z)
        end as size_needed,
        -- The plan assumes that the labels will reach 30 groups, and that grouping will cost as much as it does now.
        case when aim.n_groups is not null then least(aim.n_groups, greatest(30, aim.n_labelled_groups)) end
            as n_groups_then,
        greatest(
            1, if(looks_safe, n_groups_lacking, null),
            if(passes, 0, size_needed / nullif(internal.group_shrinkage(aim.tail, aim.z, n_groups_then), 0))
            - aim.variance_size
        ) * aim.kish_size / aim.variance_size as n_more,
        -- Labelling `share_to_see` of what is left, at random, reaches the largest stratum without a label four times
        -- in five. `share_to_spread` does the same for the groups that are lacking.
        1 - pow(0.2, 1 / standing.unseen_strata[1].n_questions) as share_to_see,
        sparsest.n_groups - sparsest.n_labelled_groups as n_groups_left,
        case
            when looks_safe and n_groups_lacking <= n_groups_left
                then 1 - pow(
                    1 - least((n_groups_lacking + sqrt(n_groups_lacking)) / n_groups_left, pow(0.8, 1 / n_groups_left)),
                    sparsest.n_groups / sparsest.n_all
                )
        end as share_to_spread,
        -- Doubling the labels at random cuts the crowding to a quarter. A neglected group takes 50% more labels.
        case
            when looks_safe and (2 * crowding > {{ limit }} or standing.neglected_rate > {{ limit }})
                then standing.n_labels * greatest(1.1 * sqrt(2 * crowding / {{ limit }}) - 1, 0.5)
        end as n_to_dilute,
        greatest(
            greatest(if(passes, null, n_more), n_to_dilute) / nullif(n_unlabelled, 0), share_to_see, share_to_spread
        ) as share_needed
    from aimed
),

named as (
    select
        * replace (
            case
                when doubt is distinct from 'too_few_labels' then doubt
                when coalesce(size_needed > {{ largest_size_to_plan() }}, true) then 'too_near'
                when n_unlabelled > 0 and share_needed <= 1 then 'too_few_labels'
                else 'too_few_questions'
            end as doubt
        )
    from planned
)

select
    *,
    case
        when
            doubt = 'too_few_labels'
            or (doubt = 'too_few_groups' and sparsest.n_groups >= {{ fewest_groups() }} and share_needed <= 1)
            or (doubt = 'unseen' and standing.rate is not null and size_needed is not null and share_needed <= 1)
            then nullif(ceil(share_needed * n_left_to_label), 0)::bigint
    end as labels_needed,
    case
        when doubt = 'too_few_questions' then ceil(n_more * n_task_questions / standing.n_all)::bigint
    end as questions_needed
from named
