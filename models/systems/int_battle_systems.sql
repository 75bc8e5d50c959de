-- One row per panel and system that was in a battle: its counts, and any reason to give it no corrected rating.
{% set panel = 'collection, task_class, panel' %}

with appearances as (
    select
        *,
        unnest([system_a, system_b]) as system
    from {{ ref('int_battles') }}
),

groups as (
    select
        {{ panel }},
        system,
        sum(n) as n_battles,
        sum(if(gold is null, 0, n)) as n_labelled,
        if(group_id is null, n_labelled, sign(n_labelled)) as n_units,
        sum(if(is_seen, 0, n)) as n_unseen,
        n_labelled - fsum(n * labelled_rate) as excess,
        fsum(n * internal.share_variance(labelled_rate)) as variance_by_lot,
        if(group_id is null, fsum(n * pow((gold is not null)::int - labelled_rate, 2)), excess * excess)
            as seen_variance
    from appearances
    group by {{ panel }}, system, group_id
),

-- The larger variance allows for labels that came a group at a time, and for systems with few battles.
systems as (
    select
        {{ panel }},
        system,
        sum(groups.n_battles)::bigint as n_battles,
        sum(groups.n_labelled)::bigint as n_labelled,
        sum(groups.n_units)::bigint as n_units,
        sum(n_unseen) / sum(groups.n_battles) as unseen_rate,
        pow(fsum(excess), 2) / nullif(greatest(fsum(variance_by_lot), fsum(seen_variance)), 0) as chi2
    from groups
    group by {{ panel }}, system
),

tested as (
    select
        *,
        count(chi2) over same_panel - 1 as df,
        sum(chi2) over same_panel > internal.chi2_quantile(0.01, internal.z_quantile(0.01), df) as is_mix_uneven
    from systems
    window same_panel as (partition by {{ panel }})
)

select
    {{ panel }},
    system,
    (row_number() over (partition by {{ panel }} order by system))::integer - 1 as place,
    n_battles,
    n_labelled,
    n_units,
    {{ fewest_labels_of_a_system() }} as n_labels_needed,
    case
        when n_labelled < n_labels_needed or n_units < 2 then 'too_few_labels'
        when is_mix_uneven then 'uneven_labels'
        when unseen_rate > {{ most_unseen() }} then 'unseen'
    end as doubt
from tested
