-- One row per question and distinct wrong answer key, with the group of alike wrong answers that it falls in.
-- `same` is not transitive, so each key joins the commonest key that it is the same as.
with keys as (
    select
        collection,
        question_id,
        is_choice,
        answer_key,
        count(*) as n_models
    from {{ ref('answer_grid') }}
    where grade = 'incorrect' and answer_key is not null
    group by all
),

sketched as materialized (
    select
        *,
        rules.key_sketch(answer_key) as key_sketch,
        rules.claim_sketch(answer_key) as claim_sketch
    from keys
    where not is_choice
),

-- DuckDB sets the costly comparison up anew for each batch of rows. `distinct` merges the join's many small batches.
candidates as (
    select distinct
        collection,
        question_id,
        one.answer_key,
        other.answer_key as other_key,
        one.n_models,
        other.n_models as n_other_models
    from sketched as one
    inner join sketched as other using (collection, question_id)
    where
        case
            when rules.may_be_same(one.key_sketch, one.claim_sketch, other.key_sketch, other.claim_sketch)
                then one.answer_key < other.answer_key
        end
),

alike as materialized (
    select
        collection,
        question_id,
        unnest([candidates.answer_key, other_key]) as answer_key,
        unnest([other_key, candidates.answer_key]) as other_key,
        unnest([n_models, n_other_models]) as n_models,
        unnest([n_other_models, n_models]) as n_other_models
    from candidates
    where same(candidates.answer_key, candidates.other_key)
),

supported as (
    select
        *,
        n_models + sum(n_other_models) over (partition by collection, question_id, answer_key) as support
    from alike
),

leaders as (
    select
        collection,
        question_id,
        other_key as answer_key,
        max((n_models, support, answer_key)) as best_other
    from supported
    group by collection, question_id, other_key
),

own_support as (
    select distinct
        collection,
        question_id,
        answer_key,
        support
    from supported
),

grouped as (
    select
        collection,
        question_id,
        answer_key,
        keys.n_models,
        leaders.best_other is not null as has_alike,
        case
            when leaders.best_other > (keys.n_models, own_support.support, answer_key) then leaders.best_other[3]
            else answer_key
        end as group_key
    from keys
    left join leaders using (collection, question_id, answer_key)
    left join own_support using (collection, question_id, answer_key)
),

sized as (
    select
        collection,
        question_id,
        group_key,
        sum(n_models)::integer as group_size,
        list(answer_key) as answer_keys
    from grouped
    -- An answer that one model alone gave agrees with nothing, and is of no further use.
    where n_models > 1 or has_alike
    group by all
    having group_size > 1
)

select
    collection,
    question_id,
    unnest(answer_keys) as answer_key,
    group_key,
    group_size,
    row_number() over (partition by collection, question_id order by group_size desc, group_key asc)::integer
        as group_rank
from sized
