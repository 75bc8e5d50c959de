-- One row per pair of judges that is compared: how they do on the labelled questions that both answered.
{% set task = 'collection, task_class' %}
{% set pair = task ~ ', judge_a, is_panel_a, judge_b, is_panel_b, n_possible_pairs' %}
{% set most_compared_in_full = 10 %}

with outcomes as not materialized (
    {{ judge_outcomes(ref('answer_grid'), ref('int_panel_questions')) }}
),

patterns as (
    select
        {{ task }},
        question_id,
        sum(hash(judge, is_panel)) as who_answered,
        sum(hash(judge, is_panel)) filter (where is_correct) as who_is_right
    from outcomes
    group by all
),

-- One question stands for all that are like it, so that the pairs are made from few rows.
kinds as (
    select
        {{ task }},
        min(question_id) as question_id,
        questions.group_id,
        coalesce(weights.weight, 1)::double as weight,
        count(*) as n
    from patterns
    inner join {{ ref('questions') }} as questions using ({{ task }}, question_id)
    left join {{ ref('int_judge_weights') }} as weights using ({{ task }}, question_id)
    group by {{ task }}, who_answered, who_is_right, questions.group_id, weights.weight
),

accuracies as (
    select
        {{ task }},
        judge,
        is_panel,
        sum(n) as n_questions,
        internal.stable(fsum(n * weight * is_correct::integer) / fsum(n * weight)) as accuracy
    from outcomes
    inner join kinds using ({{ task }}, question_id)
    group by all
),

-- The leading model is the scorecard's first, or else the one whose accuracy has the highest lower bound. Panels come
-- last. Among many judges, only the leader is compared with all the others.
judges as (
    select
        {{ task }},
        judge,
        is_panel,
        row_number() over (
            partition by {{ task }}
            order by
                is_panel asc, figures.rank asc nulls last,
                wilson_low(accuracies.accuracy * accuracies.n_questions, accuracies.n_questions) desc, judge asc
        ) as place,
        count(*) over (partition by {{ task }}) as n_judges,
        count(*) filter (where not is_panel) over (partition by {{ task }}) <= {{ most_compared_in_full }}
        and count(*) over same_kind <= {{ most_compared_in_full }} as meets_all
    from accuracies
    left join {{ ref('int_judge_figures') }} as figures using ({{ task }}, judge, is_panel)
    window same_kind as (partition by {{ task }}, is_panel)
),

cells as (
    select * from outcomes
    inner join kinds using ({{ task }}, question_id)
    inner join judges using ({{ task }}, judge, is_panel)
),

paired as (
    select
        {{ task }},
        a.judge as judge_a,
        a.is_panel as is_panel_a,
        b.judge as judge_b,
        b.is_panel as is_panel_b,
        a.n_judges * (a.n_judges - 1) // 2 as n_possible_pairs,
        a.group_id,
        a.weight,
        a.n,
        a.is_correct as is_a_right,
        b.is_correct as is_b_right
    from cells as a
    inner join cells as b using ({{ task }}, question_id)
    where (a.place = 1 or a.meets_all) and (a.place = 1 or b.meets_all) and a.place < b.place
),

contests as (
    {{ contest('paired', pair) }}
)

select
    {{ task }},
    {% for name in ['judge_@', 'is_panel_@', 'n_only_@_right', 'effective_only_@'] %}
        {% set a, b = name.replace('@', 'a'), name.replace('@', 'b') %}
        if(contests.difference >= 0, contests.{{ a }}, contests.{{ b }}) as {{ a }},
        if(contests.difference >= 0, contests.{{ b }}, contests.{{ a }}) as {{ b }},
    {% endfor %}
    n_questions,
    abs(contests.difference) as difference,
    effective_size,
    n_possible_pairs,
    leaders.judge as leading_model
from contests
inner join judges as leaders using ({{ task }})
where leaders.place = 1
