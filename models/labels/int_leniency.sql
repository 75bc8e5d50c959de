-- One row per panel and band of votes in which the panel is lenient.
-- A panel is lenient if, with that many votes or more, it gives the commonest gold to most of the questions that have
-- another gold. On a scale, that means a score near the best constant when the gold is not near it.
{% set panel = 'collection, task_class, panel' %}

with labels as (
    select
        *,
        'standing' as reading
    from {{ ref('int_panel_labels') }}
    where status = 'graded'
    union all
    select
        * replace (first_golds as golds, was_right as is_right),
        'first_gold' as reading
    from {{ ref('int_panel_labels') }}
    where gold_review = 'one_sided' and was_right is not null
),

others as (
    select
        {{ panel }},
        labels.reading,
        labels.weight,
        labels.golds[1] as gold,
        {{ gives_commonest('labels', 'commonest') }} as gives_commonest,
        if(gives_commonest and not labels.is_right, labels.votes, 0) as votes_for_commonest
    from labels
    inner join {{ ref('int_commonest_gold') }} as commonest using ({{ panel }})
    where {{ has_other_gold('labels', 'commonest') }}
),

by_votes as (
    select
        {{ panel }},
        reading,
        votes_for_commonest,
        min(gold) as min_gold,
        max(gold) as max_gold,
        count(*) as n,
        sum(weight) as weight
    from others
    group by all
),

-- A lone judge is tested over all its confidence bands together, since one band would hold too few of its misses.
bands as (
    select distinct
        {{ panel }},
        votes_from
    from {{ ref('int_vote_bands') }}
),

counted as (
    select
        {{ panel }},
        bands.votes_from,
        by_votes.reading,
        case when min(min_gold) = max(max_gold) then min(min_gold) end as other_gold,
        sum(n)::bigint as n_others,
        (sum(n) filter (where votes_for_commonest >= bands.votes_from))::bigint as n_missed,
        -- If people labelled the disagreements first, a lenient panel's misses are rare among the labels, so the rate
        -- is weighted.
        internal.stable(fsum(weight) filter (where votes_for_commonest >= bands.votes_from) / nullif(fsum(weight), 0))
            as missed_rate
    from by_votes
    inner join bands using ({{ panel }})
    group by {{ panel }}, bands.votes_from, by_votes.reading
),

tasks as (
    select
        collection,
        task_class,
        any_value(options) filter (where has_fixed_options) as options,
        bool_or(is_choice) as is_choice,
        count(scale) > 0 as is_scale
    from {{ ref('int_questions') }}
    group by all
),

lenient as (
    select
        {{ panel }},
        counted.votes_from,
        if(tasks.is_choice, {{ option_name('commonest.gold', 'tasks.options') }}, commonest.gold) as commonest_gold,
        if(tasks.is_choice, {{ option_name('counted.other_gold', 'tasks.options') }}, counted.other_gold) as other_gold,
        tasks.is_scale,
        counted.n_others,
        counted.n_missed,
        counted.missed_rate
    from counted
    inner join {{ ref('int_commonest_gold') }} as commonest using ({{ panel }})
    inner join tasks using (collection, task_class)
    where 2 * counted.n_missed > counted.n_others or counted.missed_rate > 0.5
    qualify row_number() over (partition by {{ panel }}, counted.votes_from order by counted.reading desc) = 1
)

select
    *,
    case
        when is_scale
            then printf(
                'wrongly scores near %s on %,d of the %,d items that people scored far from it',
                commonest_gold, n_missed, n_others
            )
        when lower(commonest_gold) = 'pass' and lower(other_gold) = 'fail'
            then printf('passes %,d of the %,d items that people failed', n_missed, n_others)
        else printf(
            'says "%s" to %,d of the %,d items that people labelled %s', commonest_gold, n_missed, n_others,
            coalesce('"' || other_gold || '"', 'otherwise')
        )
    end
    || if(2 * n_missed > n_others, '', ' (weighted, ' || internal.percent(missed_rate) || ')') as leniency
from lenient
