-- One row per scope and pair of its models. Questions are packed into words, so rows grow with models² × questions / 64
-- only inside the join, and never on disk.
{% set planes = range(10) %}  {# the bits of a wrong group's rank: 2,000 models make at most 1,000 groups #}

with packed as (
    select
        collection,
        grid.task_class,
        grid.model,
        slots.level,
        slots.n_options,
        {{ word_of('slots.level_slot') }} as word,
        {{ pack('true', 'slots.level_slot') }} as graded,
        {{ pack('not grid.is_correct', 'slots.level_slot') }} as missed,
        {{ pack("grid.grade = 'incorrect'", 'slots.level_slot') }} as incorrect
    from {{ ref('answer_grid') }} as grid
    inner join {{ ref('int_question_slots') }} as slots using (collection, question_id)
    where grid.is_correct is not null
    group by all
),

shared_errors as (
    select
        collection,
        grid.task_class,
        grid.model,
        {{ word_of('slots.level_slot') }} as word,
        {% for plane in planes %}
            {{ pack('wrong_answers.group_rank & ' ~ 2 ** plane ~ ' > 0', 'slots.level_slot') }} as plane_{{ plane }},
        {% endfor %}
        {{ pack('true', 'slots.level_slot') }} as grouped
    from {{ ref('answer_grid') }} as grid
    inner join {{ ref('int_wrong_answers') }} as wrong_answers using (collection, question_id, answer_key)
    inner join {{ ref('int_question_slots') }} as slots using (collection, question_id)
    where grid.grade = 'incorrect'
    group by all
),

model_levels as (
    select
        collection,
        task_class,
        model,
        level,
        sum({{ n_bits('graded') }}) as n_graded,
        sum({{ n_bits('missed') }}) / n_graded as miss_rate,
        miss_rate * (1 - miss_rate) as variance
    from packed
    group by collection, task_class, model, level
),

level_sizes as (
    select
        collection,
        task_class,
        level,
        count(*) as n_questions
    from {{ ref('int_question_slots') }}
    group by collection, task_class, level
),

-- A model adds to the variance of a question's score only as often as it answers.
levels as (
    select
        *,
        variance * n_graded / n_questions as usual_variance,
        sum(usual_variance) over (partition by collection, task_class, level) as total_variance
    from model_levels
    inner join level_sizes using (collection, task_class, level)
),

scope_words as (
    select
        scope_models.scope_key,
        scope_models.seat,
        word,
        packed.n_options,
        case
            when scope_models.scope = 'pairwise' then packed.graded
            when count(*) over scope_word = scope_models.n_models then bit_and(packed.graded) over scope_word
            else 0::ubigint
        end as graded,
        packed.missed,
        packed.incorrect,
        {% for plane in planes %}
            shared_errors.plane_{{ plane }},
        {% endfor %}
        shared_errors.grouped,
        levels.miss_rate,
        levels.variance,
        levels.total_variance / 2 - levels.usual_variance + levels.variance / 2 as score_variance_share
    from packed
    inner join levels using (collection, task_class, model, level)
    left join shared_errors using (collection, task_class, model, word)
    inner join {{ ref('int_scope_models') }} as scope_models using (collection, task_class, model)
    window scope_word as (partition by scope_models.scope_key, word)
),

pair_words as (
    select
        a.seat as seat_a,
        b.seat as seat_b,
        a.n_options,
        a.graded & b.graded as shared,
        {{ n_bits('shared') }} as n,
        {{ n_bits('shared & a.missed') }} as n_a,
        {{ n_bits('shared & b.missed') }} as n_b,
        {{ n_bits('shared & a.missed & b.missed') }} as n_both,
        {{ n_bits('shared & a.incorrect & b.incorrect') }} as n_both_incorrect,
        bit_count(
            shared & a.grouped & b.grouped
            {% for plane in planes %}
                & ~xor(a.plane_{{ plane }}, b.plane_{{ plane }})
            {% endfor %}
        ) as n_same,
        a.miss_rate as p_a,
        b.miss_rate as p_b,
        -- Holding the population's score fixed makes independent models covary negatively, by about this much.
        a.variance * b.variance / greatest(a.score_variance_share + b.score_variance_share, 1e-12) as forced_covariance
    from scope_words as a
    inner join scope_words as b on a.scope_key = b.scope_key and a.word = b.word and a.seat < b.seat
),

pair_counts as (
    select
        seat_a,
        seat_b,
        sum(n)::bigint as n_questions,
        sum(n_a)::bigint as n_wrong_a,
        sum(n_b)::bigint as n_wrong_b,
        sum(n_both)::bigint as n_both_wrong,
        sum(n_both_incorrect)::bigint as n_both_incorrect,
        coalesce(sum(n_same), 0)::bigint as n_same_incorrect,
        sum(n / (n_options - 1)) as n_lucky,
        sum(n_both - p_b * n_a - p_a * n_b + n * p_a * p_b) as covariance,
        sum(n * forced_covariance) as forced_covariance,
        sum(n_a * (1 - 2 * p_a) + n * p_a * p_a) as variance_a,
        sum(n_b * (1 - 2 * p_b) + n * p_b * p_b) as variance_b
    from pair_words
    group by seat_a, seat_b
),

pairs as (
    select
        a.collection,
        a.task_class,
        a.scope,
        a.model as model_a,
        b.model as model_b,
        a.tier as tier_a,
        b.tier as tier_b,
        max(a.n_models) over (partition by a.collection, a.task_class) as n_population,
        coalesce(pair_counts.n_questions, 0) as n_questions,
        pair_counts.* exclude (n_questions),
        pair_counts.n_wrong_a / nullif(pair_counts.n_questions, 0) as rate_a,
        pair_counts.n_wrong_b / nullif(pair_counts.n_questions, 0) as rate_b,
        pair_counts.n_both_wrong / nullif(pair_counts.n_questions, 0) - rate_a * rate_b as excess,
        (1 - rate_a) * (1 - rate_b) + rate_a * rate_b * n_lucky / pair_counts.n_questions as chance_agreement
    from {{ ref('int_scope_models') }} as a
    inner join {{ ref('int_scope_models') }} as b on a.scope_key = b.scope_key and a.seat < b.seat
    left join pair_counts on a.seat = pair_counts.seat_a and b.seat = pair_counts.seat_b
)

select
    collection,
    task_class,
    scope,
    model_a,
    model_b,
    tier_a,
    tier_b,
    n_questions,
    {% for count in ['n_wrong_a', 'n_wrong_b', 'n_both_wrong', 'n_both_incorrect', 'n_same_incorrect'] %}
        coalesce({{ count }}, 0) as {{ count }},
    {% endfor %}
    excess / nullif(sqrt(rate_a * (1 - rate_a) * rate_b * (1 - rate_b)), 0) as phi,
    case when phi is not null then excess / (least(rate_a, rate_b) - rate_a * rate_b) end as phi_ratio,
    n_same_incorrect / nullif(n_both_incorrect, 0) as same_incorrect_rate,
    round(
        (1 - (n_wrong_a + n_wrong_b - n_both_wrong - n_same_incorrect) / nullif(n_questions, 0) - chance_agreement)
        / nullif(1 - chance_agreement, 0),
        10
    ) as capa,
    -- With three models, a pair's dependence cannot be told from the questions' difficulty.
    case
        when n_population >= 4 and phi is not null and least(variance_a, variance_b) > 1e-9
            then round(
                greatest(-1, (covariance + forced_covariance) / (sqrt(variance_a * variance_b) + forced_covariance)), 10
            )
    end as phi_residual
from pairs
qualify scope = 'pairwise' or max(n_questions) over (partition by collection, task_class, scope) > 0
