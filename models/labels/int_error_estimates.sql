-- One row per panel, band of votes, slice and reading: the estimated error of the panel's answer.
-- The slice kind `panel` is all its votes together. Beside the reading `standing`, two others test a certificate.
{% set panel = 'collection, task_class, panel' %}
{% set row = panel ~ ', reading, votes_from, slice_kind, slice' %}

with labels as (
    select
        {{ panel }},
        votes_from,
        answer,
        category,
        group_id,
        stratum,
        layer,
        outcome,
        status,
        is_counted,
        was_right,
        gold_review,
        count(*) as n
    from {{ ref('int_panel_labels') }}
    group by all
),

readings as (
    select
        *,
        'standing' as reading
    from labels
    where is_counted
    union all
    select
        *,
        'with_unresolved' as reading
    from labels
    where is_counted or status = 'unresolved'
    qualify bool_or(status = 'unresolved') over (partition by {{ panel }})
    union all
    select
        * replace (if(was_right is null, null, 'own') as layer, (not was_right)::int as outcome),
        'first_gold' as reading
    from labels
    where gold_review is not null and (was_right is not null or status = 'unlabelled')
),

sliced as (
    select
        * replace (unnest([0, votes_from, votes_from, votes_from]) as votes_from),
        unnest(['panel', 'all', 'category', 'answer']) as slice_kind,
        unnest(['', '', category, answer]) as slice
    from readings
),

cells as (
    select
        {{ row }},
        stratum,
        layer,
        outcome,
        group_id,
        sum(n)::bigint as n
    from sliced
    where slice is not null
    group by all
),

weighted_cells as (
    {{ weighted('cells', row) }}
),

strata as (
    select
        {{ row }},
        stratum,
        is_seen,
        sum(n)::bigint as n_all,
        coalesce(sum(n) filter (where layer is null), 0) as n_unlabelled,
        sum(n * weight * outcome) / sum(n) as stratum_rate
    from weighted_cells
    group by all
),

described as (
    select
        {{ row }},
        list_reverse_sort(list({ 'n_questions': n_all, 'stratum': stratum }) filter (where not is_seen))
            as unseen_strata,
        case
            when sum(n_unlabelled) filter (where is_seen) >= 0.95 * sum(n_unlabelled)
                then
                    internal.stable(fsum(n_unlabelled * stratum_rate))
                    / nullif(sum(n_unlabelled) filter (where is_seen), 0)
        end as unlabelled_rate
    from strata
    group by all
),

estimates as (
    {{ estimated('weighted_cells', row) }}
),

-- The slices of one kind share the 5%, or one of many would be certified by luck.
shared as (
    select
        *,
        greatest(1, count(distinct slice) filter (where n_labels > 0) over same_kind) as n_slices
    from estimates
    window same_kind as (partition by {{ panel }}, reading, slice_kind)
),

intervals as (
    {{ with_interval('shared', '0.025::double / n_slices') }}
)

select * from intervals
inner join described using ({{ row }})
