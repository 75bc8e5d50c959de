-- One row per panel and question that every member answered, as the estimator sees it: stratum, outcome and weight.
{% set panel = 'collection, task_class, panel' %}

with votes as (
    select
        {{ panel }},
        question_id,
        {% for column in ['n_members', 'votes', 'answer_key', 'mean_confidence'] %}
            coalesce(standing.{{ column }}, first.{{ column }}) as {{ column }},
        {% endfor %}
        case
            when standing.status = 'unlabelled' and questions.is_disputed then 'disputed'
            else coalesce(standing.status, 'left_out')
        end as status,
        coalesce(standing.is_right, false) as is_right,
        case
            when coalesce(first.status, standing.status) = 'graded' then coalesce(first.is_right, standing.is_right)
        end as was_right
    from {{ ref('int_panel_questions') }} as standing
    full outer join {{ ref('int_first_votes') }} as first using ({{ panel }}, question_id)
    inner join {{ ref('int_questions') }} as questions using (collection, task_class, question_id)
),

-- Judges agree with themselves in both orders on the easier pairs, so those labels do not stand for pairs seen once.
seen_once as (
    select
        members.collection,
        members.task_class,
        members.panel,
        pairs.question_id,
        count(*) as n_one_order
    from {{ ref('int_both_orders') }} as pairs
    inner join {{ ref('panel_members') }} as members using (collection, task_class, model)
    where pairs.lacks_swap and pairs.question_key > 0
    group by all
),

described as (
    select
        votes.* exclude (n_members, mean_confidence),
        {{ has_answer('votes') }} as has_answer,
        bands.band,
        bands.votes_from,
        {{ answer_class('votes.answer_key', 'questions') }} as answer,
        questions.category,
        questions.system,
        questions.group_id,
        questions.golds,
        questions.first_golds,
        questions.scale,
        questions.tolerance,
        reviews.gold_review,
        parts.confidence,
        parts.position,
        {
            'band': bands.band,
            'votes': case when list_contains(mix.strata_by, 'exact votes') then votes.votes end,
            'answer': answer,
            'category': case when list_contains(mix.strata_by, 'category') then questions.category end,
            'system': case when list_contains(mix.strata_by, 'system') then questions.system end,
            'confidence_third': case when list_contains(mix.strata_by, 'confidence') then parts.confidence_third end,
            'sheet_tenth': case when list_contains(mix.strata_by, 'position') then parts.sheet_tenth end,
            'n_one_order': seen_once.n_one_order
        } as stratum,
        -- Only a gold that the panel agreed with can hide an error. Those that were drawn at random for review stand
        -- for the ones that were not reviewed.
        case
            when votes.status = 'unlabelled' and (votes.was_right is null or reviews.gold_review != 'sampled') then null
            when
                reviews.gold_review = 'sampled' and votes.was_right and questions.first_golds is not null
                and coalesce(questions.review_kind, 'random') = 'random'
                then 'sampled'
            else 'own'
        end as layer,
        list_contains(
            list_transform(questions.tied_golds, lambda gold: rules.loose_text(gold)), lower(votes.answer_key)
        ) as sides_with_some,
        case
            -- An answer is half right if the rater could not tell. If raters tie, each tied gold gets an equal share of
            -- the credit.
            when votes.status = 'disputed' and len(questions.tied_golds) = 0 then 0.5
            when votes.status = 'disputed' then if(sides_with_some, 1 - 1 / len(questions.tied_golds), 1)
            when layer = 'own' then (not votes.is_right)::int
            -- If the review leaves the gold contested, the panel's answer counts as wrong.
            when layer = 'sampled' and questions.review_kind = 'random'
                then (not votes.is_right or questions.is_contested)::int
        end as outcome,
        -- If a review struck out or contested a gold that the panel gave, the panel's answer counts as an error.
        votes.status in ('graded', 'unlabelled')
        or coalesce(votes.status = 'left_out' and reviews.gold_review = 'sampled' and votes.was_right, false)
            as is_counted
    from votes
    left join {{ ref('int_item_parts') }} as parts using ({{ panel }}, question_id)
    left join seen_once using ({{ panel }}, question_id)
    left join {{ ref('int_label_mix') }} as mix using ({{ panel }})
    left join {{ ref('int_gold_reviews') }} as reviews using (collection, task_class)
    inner join {{ ref('int_questions') }} as questions using (collection, question_id)
    inner join {{ ref('int_vote_bands') }} as bands on {{ is_in_band('votes', 'bands') }}
),

-- A stretch in which every question was labelled is no random sample, so its labels do not stand for other questions.
labelled_runs as (
    {{ unlikely_runs('described', panel, 'true') }}
),

panels_with_runs as (
    select
        {{ panel }},
        max(facet) as facet
    from labelled_runs
    group by all
),

parted as (
    select
        described.* replace (
            struct_insert(
                described.stratum, outside_runs := case when labelled_runs.facet is null then panels.facet end
            ) as stratum
        )
    from described
    left join labelled_runs using ({{ panel }}, question_id)
    left join panels_with_runs as panels using ({{ panel }})
),

-- A stretch with no labels at all gets its own stratum, since the labels elsewhere do not represent it.
gaps as (
    {{ unlikely_runs('parted', panel, 'false') }}
),

items as (
    select parted.* exclude (confidence, position) replace (struct_insert(parted.stratum, gap := gaps.facet) as stratum)
    from parted
    left join gaps using ({{ panel }}, question_id)
),

cells as (
    select
        {{ panel }},
        stratum,
        layer,
        outcome,
        count(*) as n
    from items
    where is_counted
    group by all
),

weights as (
    {{ weighted('cells', panel) }}
)

select
    items.*,
    coalesce(weights.weight, 0) as weight,
    coalesce(weights.is_seen, false) as is_stratum_seen
from items
left join weights
    on
        items.is_counted
        and items.collection = weights.collection
        and items.task_class = weights.task_class
        and items.panel = weights.panel
        and items.stratum is not distinct from weights.stratum
        and items.layer is not distinct from weights.layer
        and items.outcome is not distinct from weights.outcome
