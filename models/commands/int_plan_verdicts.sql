-- One row per verdict that is open for want of labels: how many would settle it, and what that is worth.
{% set panel = 'collection, task_class, panel' %}

with panels as (
    select distinct
        {{ panel }},
        count(distinct panel) over (partition by collection, task_class) > 1 as is_one_of_several
    from {{ ref('panel_members') }}
),

bands as (
    select * exclude (votes_from) from {{ ref('int_vote_bands') }}
    where votes = votes_from
),

-- Where no label speaks yet, the surest band is taken to err half as often as allowed, and another three times as
-- often. Of a lone judge's bands, the surest is the first that is not certified.
verdicts as (
    select
        *,
        votes_to = n_members and band <= last_band as is_surest,
        if(is_surest, allowed_error / 2, least(3 * allowed_error, (1 + allowed_error) / 2)) as assumed_error,
        if(
            is_surest,
            internal.size_to_certify(assumed_error, allowed_error, risk),
            internal.powered_size(assumed_error, allowed_error, internal.z95())
        ) as assumed_size,
        if(doubt = 'too_near', {{ largest_size_to_plan() }}, greatest(n_more, n_to_dilute, 0))
        + greatest(standing.unseen_rate, unlabelled.unseen_rate) * assumed_size as n_here,
        if(is_one_of_several, n_left_to_label / n_unlabelled, 1) as dilution
    from {{ ref('int_label_budgets') }}
    inner join bands using ({{ panel }}, band)
    inner join panels using ({{ panel }})
    where
        slice_kind = 'all' and n_unlabelled > 0
        and doubt in ('no_labels', 'unseen', 'too_few_labels', 'too_few_questions', 'too_few_groups', 'too_near')
)

select
    {{ panel }},
    n_members,
    votes_from,
    votes_to,
    band,
    confidence_from,
    confidence_to,
    is_one_of_several,
    case when standing.rate is null then assumed_error end as assumed_error,
    ceil(n_here * dilution)::bigint as n_needed,
    -- A few unlucky labels must not make the plan give up on the surest band.
    ceil(if(is_surest and standing.n_labels < assumed_size, least(n_here, assumed_size), n_here) * dilution)::bigint
        as n_wanted,
    -- An open verdict is escalated anyway, so the one that may let work through is worth much more.
    n_unlabelled * if(is_surest, 10, 1) as worth
from verdicts
