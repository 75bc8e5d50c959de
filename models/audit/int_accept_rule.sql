-- One row per panel, band and slice: the rule for what to accept, in five steps.
--
-- An item is accepted if its band, its answer or its category is certified, none of its slices is taken out, and its
-- stratum has a label. With 95% confidence, the accepted unlabelled items are then wrong no more often than the limit,
-- however often the user looked. int_accepted applies this to the items.
{% set panel = 'collection, task_class, panel' %}
{% set band = panel ~ ', band' %}
{% set row = band ~ ', slice_kind, slice' %}
{% set limit = allowed_error() %}

-- A band must not hide a number of votes that plainly fails. The rows of a band share the 5%.
with votes as (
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
        {% for count in ['n_questions', 'n_wrong', 'n_unlabelled', 'n_unresolved', 'n_disputed'] %}
            sum({{ count }})::bigint as {{ count }},
        {% endfor %}
        votes_from,
        is_constant,
        max(votes) filter (where own_low > {{ limit }}) as failing_votes
    from votes
    group by {{ row }}, votes_from, is_constant
),

-- Step 1. Share the risk of a false certificate. A band gets 3%, and its answers and categories share 2%. Its systems
-- are tested only once it is certified, and so can have its 3%. The trios that we deal divide all this among them.
trios as (
    select distinct
        {{ panel }},
        count(distinct panel) over (partition by collection, task_class) as n_trios
    from {{ ref('panel_members') }}
    where pool = 'auto'
),

risks as (
    select
        counted.*,
        count(distinct slice_kind) filter (where slice_kind in ('answer', 'category')) over (partition by {{ band }})
            as n_kinds,
        if(slice_kind in ('all', 'system'), 0.03, 0.02 / n_kinds)
        / count(*) over (partition by {{ band }}, slice_kind)
        / coalesce(trios.n_trios, 1) as risk
    from counted
    left join trios using ({{ panel }})
),

-- Step 2. Find the smallest limit that each estimate of a row would pass: that of all its items and that of the
-- unlabelled ones, also with unresolved answers counted, and under the first golds after a one-sided review.
-- A stratum without a label may be all wrong.
tests as (
    select
        estimates.*,
        case when n_labels > 0 then internal.least_limit(seen_rate, effective_size, risks.risk) else 1 end
            as seen_bound,
        unseen_rate + (1 - unseen_rate) * seen_bound as bound,
        {{ least_bound_of_groups("scope = 'all'") }} as least_bound,
        {{ groups_needed(limit) }} as n_groups_needed
    from {{ ref('int_error_estimates') }} as estimates
    inner join risks using ({{ row }})
    left join {{ ref('int_gold_reviews') }} as reviews using (collection, task_class)
    where reading != 'first_gold' or reviews.gold_review = 'one_sided'
),

tested as (
    select
        {{ row }},
        any_value(tests) filter (where reading = 'standing' and scope = 'all') as standing,
        any_value(tests) filter (where reading = 'standing' and scope = 'unlabelled') as unlabelled,
        first(tests order by n_labels > 0 desc, seen_bound desc, reading asc, scope asc) as weakest,
        first(tests order by n_groups_needed - n_labelled_groups desc nulls last, reading asc, scope asc) as sparsest,
        max(seen_rate) as worst_rate,
        max(crowding) as crowding,
        max(greatest(bound, least_bound)) as worst_bound,
        max(bound) filter (where reading = 'standing') <= {{ limit }} as passes_as_labelled,
        {% for reading in ['first_gold', 'with_unresolved'] %}
            max(if(reading = '{{ reading }}', bound, 0)) > {{ limit }} and passes_as_labelled
            or max(if(reading = '{{ reading }}' and scope = 'all', seen_rate, 0)) > {{ limit }}
                as fails_{{ reading }},
        {% endfor %}
        max(bound) <= {{ limit }} as passes
    from tests
    group by {{ row }}
),

-- Step 3. Certify a row that passes, unless there is a doubt that no test of its error can see.
scorecard as (
    select * rename (judge as panel) from {{ ref('int_judge_figures') }}
    where is_panel
),

-- Some people write down only one of the labels, and leave the other blank. A judge that gives that label then looks
-- flawless. The only sign is that no item has another label, and that the judge's other verdicts are seldom labelled.
one_label as (
    select {{ panel }}
    from {{ ref('int_panel_labels') }} as labels
    inner join {{ ref('int_label_mix') }} as mix using ({{ panel }})
    where labels.status = 'graded' and list_contains(mix.labels_differ_in, 'answer')
    group by all
    having min(labels.golds) = max(labels.golds)
),

judged as (
    select
        risks.*,
        tested.* exclude ({{ row }}),
        reviews.gold_review,
        leniency.leniency,
        case when standing.n_labels > 0 then worst_bound end as error_bound,
        standing.seen_rate < {{ limit }} as looks_safe,
        is_constant or coalesce(standing.low > {{ limit }}, false) as escalates,
        coalesce(sparsest.n_labelled_groups < sparsest.n_groups_needed, false) as lacks_groups,
        case
            when escalates then null
            when risks.n_questions + n_disputed = 0 then 'no_labels'
            when standing.rate is null and not coalesce(passes, false)
                then if(reviews.gold_review = 'sampled', 'too_few_checks', 'unseen')
            when looks_safe and {{ is_misread() }} then 'misread'
            when looks_safe and leniency.leniency is not null then 'lenient'
            when passes and one_label.panel is not null then 'one_label'
            when looks_safe and not scorecard.follows_gold then 'uncorrelated'
            when looks_safe and fails_first_gold then 'one_sided_review'
            when looks_safe and fails_with_unresolved then 'unresolved'
            when passes and (lacks_groups or worst_bound > {{ limit }}) then 'too_few_groups'
            when passes then if(failing_votes is null, null, 'uneven_band')
            when reviews.gold_review = 'sampled' then 'too_few_checks'
            when weakest.seen_bound <= {{ limit }} or unlabelled.unseen_rate >= {{ limit }} then 'unseen'
            when looks_safe and unlabelled.seen_low > {{ limit }} then 'riskier_rest'
            when standing.n_groups < {{ fewest_groups() }} then 'too_few_groups'
            else 'too_few_labels'
        end as own_doubt
    from risks
    left join tested using ({{ row }})
    left join {{ ref('int_leniency') }} as leniency using ({{ panel }}, votes_from)
    left join {{ ref('int_gold_reviews') }} as reviews using (collection, task_class)
    left join scorecard using ({{ panel }})
    left join one_label using ({{ panel }})
),

-- Step 4. Go from the surest band down, and stop after the first that is not certified whole.
verdicts as (
    select
        *,
        not escalates and own_doubt is null as holds,
        min(band) filter (where slice_kind = 'all' and not holds) over (partition by {{ panel }}) as last_band,
        case
            when not holds then own_doubt
            when band > last_band or (band = last_band and slice_kind = 'system') then 'not_reached'
        end as doubt,
        case when escalates then 'escalate' when doubt is null then 'certify' else 'inconclusive' end as verdict
    from judged
),

-- Step 5. Take doubtful slices out of what is certified: first answers, and then categories and systems.
items as (
    select
        *,
        certified_bound is not null and has_answer as is_certified
    from ({{ with_certificates(ref('int_label_cells'), 'verdicts', band) }})
    where is_counted or status = 'disputed'
    qualify bool_or(is_certified) over (partition by {{ band }})
),

slices as (
    {{ doubtful_slices('items', band, limit) }}
)

-- A row `is_cleared` if its own certificate or its band's covers it, and it was not taken out.
select
    verdicts.*,
    {{ limit }} as allowed_error,
    coalesce(slices.is_taken_out, false) as is_taken_out,
    bool_or(slice_kind = 'all' and verdict = 'certify') over (partition by {{ band }}) as is_band_certified,
    slices.is_taken_out is not true and (verdict = 'certify' or is_band_certified) as is_cleared,
    slices as among_certified
from verdicts
left join slices using ({{ row }})
