-- One row per judge, measure and slice with enough labels: whether its errors there differ from those elsewhere.
-- docs/reference/methods.md has the test.
{% set task = 'collection, task_class' %}
{% set test = task ~ ', judge, slice_kind, measure, gold' %}
{% set fewest_labels, most_golds = 10, 5 %}
{% set length_column = '(?i)((output|response|completion|answer)[ _])?(length|len|tokens|words)' %}

with judges as (
    {{ judging_models(ref('model_summary'), ref('questions'), ref('panel_members')) }}
),

answers as (
    select * from {{ ref('answer_grid') }}
    semi join judges using ({{ task }}, model)
    where is_correct is not null
),

-- A sheet without the outputs may still have a column of their lengths.
lengths as (
    select
        {{ task }},
        question_id,
        group_id,
        system,
        category,
        case when has_fixed_options and n_options <= {{ most_golds }} then ({{ gold_names('questions') }})[1] end
            as gold,
        coalesce(length(output), length(output_a) + length(output_b)) as own_length,
        list_filter(json_keys(metadata), lambda name: regexp_full_match(name, '{{ length_column }}'))[1] as length_name,
        if(
            count(own_length) over (partition by {{ task }}) > 0,
            own_length, try_cast(metadata ->> length_name as double)
        )
            as text_length
    from {{ ref('questions') }} as questions
    semi join judges using ({{ task }})
),

items as (
    select
        *,
        ['shortest', 'middle', 'longest'][{{ part_of('text_length', 3, task) }}] as length_third
    from lengths
),

kinds as (
    select
        {{ task }},
        answers.model as judge,
        items.group_id,
        items.system,
        items.category,
        items.length_third,
        items.gold as own_gold,
        (not answers.is_correct)::double as error,
        answers.score_offset::double as score_offset,
        coalesce(weights.weight, 1)::double as weight,
        count(*) as n
    from answers
    inner join items using ({{ task }}, question_id)
    left join {{ ref('int_judge_weights') }} as weights using ({{ task }}, question_id)
    where coalesce(items.system, items.category, items.length_third) is not null
    group by all
),

-- A judge that flatters one system may be wrong no more often there, but wrong in one direction. So the errors are
-- also taken among the items of each gold, and on a scale with their sign.
measured as (
    select
        *,
        unnest(['error', 'error', 'offset']) as measure,
        unnest([null, own_gold, null]) as gold,
        unnest([error, if(own_gold is null, null, error), score_offset]) as outcome,
        [system, category, length_third] as slices
    from kinds
),

sliced as (
    select
        *,
        unnest(['system', 'category', 'length']) as slice_kind,
        unnest(slices) as slice
    from measured
    where outcome is not null
),

centred as (
    select
        *,
        round(outcome - fsum(n * weight * outcome) over same_test / fsum(n * weight) over same_test, 10) as deviation
    from sliced
    where slice is not null
    window same_test as (partition by {{ test }})
),

groups as (
    select
        {{ test }},
        slice,
        sum(n) as n_labels,
        fsum(n * weight) as total,
        fsum(n * weight * outcome) as outcomes,
        fsum(n * weight * weight) as squared_weights,
        fsum(n * weight * deviation * deviation) as spread,
        fsum(n * weight * deviation) as excess,
        fsum(n * pow(weight * deviation, 2)) as own_squares,
        if(group_id is null, own_squares, excess * excess) as slice_squares,
        if(group_id is null, own_squares, excess * fsum(excess) over (partition by {{ test }}, group_id))
            as group_squares
    from centred
    group by {{ test }}, slice, group_id
),

{% set sums = [
    'n_labels', 'total', 'outcomes', 'squared_weights', 'spread', 'excess', 'slice_squares', 'group_squares'
] %}
summed as (
    select
        {% for name in sums %}
            internal.stable(fsum(groups.{{ name }})) as {{ name }},
            internal.stable(fsum(fsum(groups.{{ name }})) over (partition by {{ test }})) as all_{{ name }},
        {% endfor %}
        {{ test }},
        slice
    from groups
    group by {{ test }}, slice
),

-- The first variance holds where errors are alike everywhere, and the second allows for groups. A few errors in a
-- small slice can fool either one, but not both.
tested as (
    select
        *,
        total / all_total as share,
        greatest(
            all_spread / all_total
            * (squared_weights * pow(1 - share, 2) + (all_squared_weights - squared_weights) * share * share),
            slice_squares - 2 * share * group_squares + share * share * all_group_squares
        ) as variance,
        case when variance > 0 then round(excess / sqrt(variance), 6) + 0 else 0 end as z
    from summed
    where least(n_labels, all_n_labels - n_labels) >= {{ fewest_labels }}
)

select
    {{ test }},
    slice,
    n_labels::bigint as n_questions,
    (all_n_labels - n_labels)::bigint as n_other_questions,
    round(outcomes / total, 8) + 0 as value,
    round((all_outcomes - outcomes) / (all_total - total), 8) + 0 as other_value,
    z,
    abs(z) > internal.z_quantile(0.025::double / count(*) over (partition by {{ task }})) as is_clear
from tested
order by {{ test }}, slice
