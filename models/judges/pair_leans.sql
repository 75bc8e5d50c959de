-- One row per model and side of a pair, which is the first output or the longer one: how often the model picks that
-- side, beside people on the same labelled pairs.
{% set task = 'collection, task_class' %}
{% set test = task ~ ', model, side' %}

with sides as (
    select * from {{ ref('int_pair_sides') }}
),

pairs as (
    select
        {{ task }},
        question_id,
        group_id,
        options,
        ({{ gold_names('questions') }})[1] as gold_label,
        nullif(sign(length(output_a) - length(output_b)), 0) as longer_side
    from {{ ref('questions') }} as questions
    semi join sides using ({{ task }})
    where gold is not null
),

verdicts as (
    select
        {{ task }},
        answers.model,
        pairs.group_id,
        pairs.longer_side,
        pairs.gold_label,
        {{ option_name('answers.answer_key', 'pairs.options') }} as said,
        coalesce(weights.weight, 1)::double as weight,
        count(*) as n
    from {{ ref('answer_grid') }} as answers
    inner join pairs using ({{ task }}, question_id)
    left join {{ ref('int_judge_weights') }} as weights using ({{ task }}, question_id)
    where answers.is_correct is not null
    group by all
),

-- A pick is 1 for the side, -1 against it, and 0 for a tie.
picks as (
    select
        *,
        unnest(['first', 'longer']) as side,
        unnest([1, longer_side]) as direction,
        (2 * said_share - 1) * direction as pick,
        (2 * gold_share - 1) * direction as peoples_pick
    from ({{ with_shares_of_a('verdicts', 'sides') }})
),

groups as (
    select
        {{ test }},
        sum(n) as n_pairs,
        fsum(n * weight) as total,
        fsum(n * weight * (pick = 1)::int) as picked,
        fsum(n * weight * (pick = -1)::int) as passed_over,
        fsum(n * weight * (peoples_pick = 1)::int) as peoples_picked,
        fsum(n * weight * (peoples_pick = -1)::int) as peoples_passed_over,
        fsum(n * weight * (pick - peoples_pick)) as excess,
        if(group_id is null, fsum(n * pow(weight * (pick - peoples_pick), 2)), excess * excess) as squares
    from picks
    where pick is not null and peoples_pick is not null
    group by {{ test }}, group_id
),

-- A model that ties less often than people picks both sides more often, so the test sets the two against each other.
tested as (
    select
        {{ test }},
        sum(groups.n_pairs)::bigint as n_pairs,
        round(fsum(picked) / fsum(total), 8) as pick_rate,
        round(fsum(peoples_picked) / fsum(total), 8) as peoples_pick_rate,
        round(fsum(passed_over) / fsum(total), 8) as other_rate,
        round(fsum(peoples_passed_over) / fsum(total), 8) as peoples_other_rate,
        round(fsum(excess) / fsum(total), 8) + 0 as lean,
        coalesce(round(fsum(excess) / nullif(sqrt(fsum(squares)), 0), 6), 0) + 0 as z
    from groups
    group by {{ test }}
    having fsum(total) > 0
)

-- Where people mostly pick one side, a model that merely guesses picks the other more often, and that is no lean.
select
    *,
    least(abs(lean), sign(lean) * (pick_rate - other_rate)) >= 0.1
    and abs(z) > internal.z_quantile(0.025::double / count(*) over (partition by {{ task }})) as is_leaning
from tested
order by {{ test }}
