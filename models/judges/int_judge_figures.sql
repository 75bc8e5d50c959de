-- One row per judge: the scorecard without its intervals.
{% set judge = 'collection, task_class, judge, is_panel' %}

with cells as (
    select * from {{ ref('int_judge_cells') }}
),

totals as (
    select
        {{ judge }},
        sum(n)::bigint as n_questions,
        sum(n * is_correct::integer) / n_questions as accuracy,
        -- Sums of doubles that nearly cancel would differ with the order of the rows.
        sum(n * (score - gold_score)::decimal(30, 12))::double / n_questions as mean_offset,
        sum(n * abs(score - gold_score)::decimal(30, 12))::double / n_questions as mean_distance
    from cells
    group by {{ judge }}
),

by_label as (
    select
        {{ judge }},
        first(gold order by n_gold desc, gold asc) as constant_answer,
        max(n_gold) as n_constant,
        internal.stable(favg(recall)) as balanced_accuracy,
        sum(n_gold::hugeint * n_said) as by_chance,
        (sum(n_gold) * sum(n_caught) - by_chance) / nullif(sum(n_gold) * sum(n_gold) - by_chance, 0) as kappa
    from {{ ref('class_errors') }}
    group by {{ judge }}
),

scores as (
    select
        *,
        n as weight
    from cells
    where scale is not null
),

constants as (
    {{ best_constant_score('scores', judge) }}
),

-- Twice the mean rank, less twice the mean of all ranks: whole numbers, which add up exactly.
ranked as (
    select
        {{ judge }},
        n,
        sum(n) over (partition by {{ judge }} order by round(score, 9) asc)
        - sum(n) over (partition by {{ judge }} order by round(score, 9) desc) as score_rank,
        sum(n) over (partition by {{ judge }} order by round(gold_score, 9) asc)
        - sum(n) over (partition by {{ judge }} order by round(gold_score, 9) desc) as gold_score_rank
    from scores
),

correlations as (
    select
        {{ judge }},
        sum(n * score_rank * gold_score_rank) / nullif(
            sqrt(sum(n * score_rank * score_rank)::double * sum(n * gold_score_rank * gold_score_rank)::double), 0
        ) as spearman
    from ranked
    group by all
),

habits as (
    {% for side, value in {'judge': 'said, round(score, 9)', 'gold': 'gold, round(gold_score, 9)'}.items() %}
        select
            {{ judge }},
            '{{ side }}' as side,
            sum(n) as n_alike
        from cells
        group by {{ judge }}, {{ value }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

commonest as (
    select
        {{ judge }},
        max(n_alike) filter (where side = 'judge') as n_commonest_answer,
        max(n_alike) filter (where side = 'gold') as n_commonest_gold
    from habits
    group by all
),

figures as (
    select
        {{ judge }},
        totals.n_questions,
        totals.accuracy,
        coalesce(by_label.constant_answer, rules.score_text(constants.constant)) as constant_answer,
        coalesce(by_label.n_constant, constants.weight, 0) / totals.n_questions as constant_accuracy,
        totals.accuracy > constant_accuracy as beats_constant,
        commonest.n_commonest_answer / totals.n_questions as same_answer_rate,
        -- Where nearly all the golds are one, a good judge's answers are too.
        same_answer_rate >= 0.9
        and 2 * (totals.n_questions - commonest.n_commonest_answer) <= totals.n_questions - commonest.n_commonest_gold
            as hardly_varies,
        by_label.balanced_accuracy,
        by_label.kappa,
        totals.mean_offset,
        totals.mean_distance,
        correlations.spearman
    from totals
    inner join commonest using ({{ judge }})
    left join by_label using ({{ judge }})
    left join constants using ({{ judge }})
    left join correlations using ({{ judge }})
)

select
    *,
    case
        when coalesce(kappa, spearman) is not null
            then rank() over (partition by collection, task_class order by coalesce(kappa, spearman) desc nulls last)
    end as rank
from figures
