-- One row per judge: the scorecard without its intervals, with each label at its weight.
{% set judge = 'collection, task_class, judge, is_panel' %}

with cells as (
    select * replace (n * weight as weight) from {{ ref('int_judge_cells') }}
),

totals as (
    select
        {{ judge }},
        sum(n)::bigint as n_questions,
        sum(weight) as total_weight,
        sum(weight * is_correct::integer) / total_weight as accuracy,
        -- Sums of doubles that nearly cancel would differ with the order of the rows.
        sum((weight * (score - gold_score))::decimal(34, 12))::double / total_weight as mean_offset,
        sum((weight * abs(score - gold_score))::decimal(34, 12))::double / total_weight as mean_distance
    from cells
    group by {{ judge }}
),

by_label as (
    select
        {{ judge }},
        first(gold order by gold_weight desc, gold asc) as constant_answer,
        max(gold_weight) as constant_weight,
        internal.stable(favg(caught_weight / nullif(gold_weight, 0))) as balanced_accuracy,
        sum(gold_weight)::double as total,
        list_sum(list(gold_weight::double * said_weight order by gold)) as by_chance,
        (total * sum(caught_weight) - by_chance) / nullif(total * total - by_chance, 0) as kappa
    from {{ ref('int_class_totals') }}
    group by {{ judge }}
),

scores as (
    select * from cells
    where scale is not null
),

constants as (
    {{ best_constant_score('scores', judge) }}
),

-- The weight below a value, less the weight above it, is twice its centred rank. A correlation ignores that factor.
ranked as (
    select
        {{ judge }},
        group_id,
        n,
        {% for value in ['score', 'gold_score'] %}
            (
                sum(weight) over (partition by {{ judge }} order by round({{ value }}, 9) asc)
                - sum(weight) over (partition by {{ judge }} order by round({{ value }}, 9) desc)
            )::double as {{ value }}_rank,
        {% endfor %}
        weight
    from scores
),

groups as (
    select
        {{ judge }},
        fsum(weight * score_rank * gold_score_rank) as product,
        fsum(weight * score_rank * score_rank) as score_squares,
        fsum(weight * gold_score_rank * gold_score_rank) as gold_squares,
        if(group_id is null, fsum(pow(weight * score_rank * gold_score_rank, 2) / n), product * product) as variance
    from ranked
    group by {{ judge }}, group_id
),

correlations as (
    select
        {{ judge }},
        round(fsum(product) / nullif(sqrt(fsum(score_squares) * fsum(gold_squares)), 0), 10) as spearman,
        fsum(product) > internal.z95() * sqrt(fsum(variance)) as follows_gold
    from groups
    group by all
),

habits as (
    {% for side, value in {'judge': 'said, round(score, 9)', 'gold': 'gold, round(gold_score, 9)'}.items() %}
        select
            {{ judge }},
            '{{ side }}' as side,
            sum(weight) as weight
        from cells
        group by {{ judge }}, {{ value }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

commonest as (
    select
        {{ judge }},
        max(weight) filter (where side = 'judge') as answer_weight,
        max(weight) filter (where side = 'gold') as gold_weight
    from habits
    group by all
),

unseen as (
    select
        collection,
        task_class,
        count(*) filter (where not is_seen) / count(*) as unseen_rate
    from {{ ref('int_judge_weights') }}
    group by all
),

figures as (
    select
        {{ judge }},
        totals.n_questions,
        totals.accuracy,
        coalesce(by_label.constant_answer, rules.score_text(constants.constant)) as constant_answer,
        coalesce(by_label.constant_weight / total_weight, constants.weight / total_weight, 0) as constant_accuracy,
        totals.accuracy > constant_accuracy + 1e-9 as beats_constant,
        commonest.answer_weight / total_weight as same_answer_rate,
        -- If nearly all the golds are the same, so are a good judge's answers. So the golds must vary twice as often.
        10 * commonest.answer_weight >= 9 * total_weight
        and 2 * (total_weight - commonest.answer_weight) <= total_weight - commonest.gold_weight as hardly_varies,
        by_label.balanced_accuracy,
        by_label.kappa,
        totals.mean_offset,
        totals.mean_distance,
        correlations.spearman,
        correlations.follows_gold,
        coalesce(unseen.unseen_rate, 0) as unseen_rate
    from totals
    inner join commonest using ({{ judge }})
    left join by_label using ({{ judge }})
    left join constants using ({{ judge }})
    left join correlations using ({{ judge }})
    left join unseen using (collection, task_class)
)

select
    *,
    case
        when coalesce(kappa, spearman) is not null
            then rank() over (partition by collection, task_class order by coalesce(kappa, spearman) desc nulls last)
    end as rank
from figures
