-- One row per panel or pool, ranking, quintile and null model, under protocol coding.
with null_models as (
    select unnest(['base_rate', 'permutation', 'bivariate', 'selection']) as null_model
)

select
    collection,
    task_class,
    panel,
    ladder.is_pool,
    ladder.coding,
    ranking,
    quintile,
    null_model,
    coalesce(draws.observed, ladder.k_replicated) as observed,
    draws.expected,
    draws.null_low,
    draws.null_high,
    draws.p_value,
    coalesce(draws.n_questions, ladder.n_questions) as n_questions,
    draws.n_draws,
    coalesce(draws.is_subsample, false) as is_subsample
from {{ ref('lift_ladder') }} as ladder
cross join null_models
left join {{ ref('int_null_draws') }} as draws using (collection, task_class, panel, ranking, quintile, null_model)
where ladder.coding = 'protocol'
order by collection, task_class, panel, ranking, quintile, null_model
