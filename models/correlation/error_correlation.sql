-- One row per scope and pair of models: how much their errors go together.
select
    pairs.*,
    case when pairs.phi is not null then draws.low end as phi_low,
    case when pairs.phi is not null then draws.high end as phi_high,
    draws.n_blocks
from {{ ref('int_pair_correlations') }} as pairs
left join {{ ref('int_correlation_draws') }} as draws using (collection, task_class, scope, model_a, model_b)
order by collection, task_class, scope, model_a, model_b
