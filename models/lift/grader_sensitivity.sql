-- One row per ladder row, under protocol coding, that holds a model-given grade.
{% set ladder_row = 'collection, task_class, panel, coding, ranking, quintile' %}

with flippable as (
    select
        {{ ladder_row }},
        sum(n_answers * abs(replicated_change + unreplicated_change))::bigint as n_flippable
    from {{ ref('int_flip_patterns') }}
    group by all
)

select
    {{ ladder_row }},
    ladder.is_pool,
    {{ var('flip_rate') }}::double as flip_rate,
    ladder.n_answers,
    flippable.n_flippable,
    flippable.n_flippable / ladder.n_answers as flippable_rate,
    ladder.n_replicated,
    ladder.k_replicated,
    draws.k_replicated_median,
    draws.k_replicated_low,
    draws.k_replicated_high,
    1 - draws.k_replicated_min / nullif(ladder.n_replicated, 0) as worst_certified_error_rate,
    ladder.lift,
    draws.lift_median,
    draws.lift_low,
    draws.lift_high,
    draws.lift_under_one_rate,
    draws.n_dropped_draws
from {{ ref('lift_ladder') }} as ladder
inner join flippable using ({{ ladder_row }})
inner join {{ ref('int_flip_draws') }} as draws using ({{ ladder_row }})
order by {{ ladder_row }}
