-- One row per panel, band of votes and slice: the verdict, and where it is open, why and what would settle it.
{% set panel = 'collection, task_class, panel' %}
{% set row = panel ~ ', votes_from, slice_kind, slice' %}
{% set bar = var('min_precision') %}

with {% for reading in ['standing', 'with_unresolved', 'first_gold'] %}
    {{ reading }} as (
        select * from {{ ref('int_error_estimates') }}
        where reading = '{{ reading }}'
    ),
{% endfor %}

-- A band must not hide a number of votes that plainly fails. The rows of a band share the 5%.
votes as (
    select
        *,
        count(*) over (partition by {{ row }}) as n_in_band,
        case
            when n_in_band > 1 then wilson_low(n_wrong, n_questions, internal.z_quantile(0.025::double / n_in_band))
        end as own_low
    from {{ ref('int_vote_counts') }}
),

counted as (
    select
        {{ row }},
        {% for count in ['n_questions', 'n_wrong', 'n_unlabelled', 'n_unresolved'] %}
            sum({{ count }})::bigint as {{ count }},
        {% endfor %}
        is_constant,
        max(votes) filter (where 1 - own_low < {{ bar }}) as failing_votes
    from votes
    group by {{ row }}, is_constant
),

gathered as (
    select
        counted.*,
        standing.* exclude ({{ row }}, reading, unseen_rate, n_labels, n_slices),
        coalesce(standing.unseen_rate, 1) as unseen_rate,
        coalesce(standing.n_labels, 0) as n_labels,
        coalesce(standing.n_slices, 1) as n_slices,
        first_gold.rate as first_rate,
        first_gold.low as first_low,
        first_gold.high as first_high,
        reviews.gold_review,
        {{ is_misread() }} as is_misread,
        leniency.* exclude ({{ panel }}, votes_from),
        pools.* exclude (collection, task_class),
        -- Two other readings that a certificate must survive. Unresolved answers are more often wrong than graded ones.
        with_unresolved as worst,
        case when reviews.gold_review = 'one_sided' then first_gold end as unreviewed
    from counted
    left join standing using ({{ row }})
    left join with_unresolved using ({{ row }})
    left join first_gold using ({{ row }})
    left join {{ ref('int_leniency') }} as leniency using ({{ panel }}, votes_from)
    left join {{ ref('int_gold_reviews') }} as reviews using (collection, task_class)
    inner join {{ ref('int_left_to_label') }} as pools using (collection, task_class)
),

planned as (
    select
        *,
        internal.verdict(1 - high, 1 - low, {{ bar }}) as by_interval,
        1 - seen_rate > {{ bar }} as looks_safe,
        internal.size_to_settle(
            if(looks_safe, greatest(seen_rate, worst.seen_rate, unreviewed.seen_rate), seen_rate),
            effective_size, 1 - {{ bar }}, z
        ) as size_needed,
        -- New labels reach up to 30 groups, and are taken to lose as much to them as the present ones do.
        case when n_groups is not null then least(n_groups, greatest(30, n_labelled_groups)) end as n_groups_then,
        greatest(
            1, n_groups_then - n_labelled_groups,
            size_needed / nullif(internal.group_shrinkage(tail, z, n_groups_then), 0) - variance_size
        ) * kish_size / variance_size as n_more,
        -- Four times in five, a draw of this share of what is left reaches a stratum that has no label.
        1 - pow(0.2, 1 / unseen_strata[1].n_questions) as share_to_see,
        greatest(n_more / nullif(n_unlabelled, 0), share_to_see) as share_needed
    from gathered
),

judged as (
    select
        *,
        case
            when is_constant or by_interval = 'escalate' then null
            when n_questions = 0 then 'no_labels'
            when rate is null then if(gold_review = 'sampled', 'too_few_checks', 'unseen')
            when (looks_safe or by_interval = 'certify') and is_misread then 'misread'
            when n_others is not null and looks_safe then 'lenient'
            when looks_safe and 1 - if(by_interval = 'certify', unreviewed.high, unreviewed.seen_rate) < {{ bar }}
                then 'one_sided_review'
            when looks_safe and 1 - if(by_interval = 'certify', worst.high, worst.seen_rate) < {{ bar }}
                then 'unresolved'
            when by_interval = 'certify' and n_labelled_groups < {{ fewest_groups() }} then 'too_few_groups'
            when by_interval = 'certify' then if(failing_votes is null, null, 'uneven_band')
            when gold_review = 'sampled' then 'too_few_checks'
            when 1 - seen_high >= {{ bar }} then 'unseen'
            when n_groups < {{ fewest_groups() }} then 'too_few_groups'
            when coalesce(size_needed > {{ largest_size_to_plan() }}, true) then 'too_near'
            when n_unlabelled > 0 and share_needed <= 1 then 'too_few_labels'
            else 'too_few_questions'
        end as doubt,
        case when is_constant then 'escalate' when doubt is not null then 'inconclusive' else by_interval end as verdict
    from planned
)

select
    * exclude (worst, unreviewed),
    1 - {{ bar }}::double as allowed_error,
    case
        when doubt = 'too_few_labels' or (doubt = 'unseen' and rate is not null and share_needed <= 1)
            then nullif(ceil(share_needed * n_left_to_label), 0)::bigint
    end as labels_needed,
    case when doubt = 'too_few_questions' then ceil(n_more * n_task_questions / n_all)::bigint end as questions_needed
from judged
