-- One row per question where two or more models give one answer that is marked wrong, likeliest wrong gold first.
with pairs as (
    select
        collection,
        task_class,
        unnest([model_a, model_b]) as model,
        -- With three models there is no residual, and plain φ stands in.
        pow(greatest(coalesce(phi_residual, phi, 0), 0), 2) as shared_variance
    from {{ ref('int_pair_correlations') }}
    where scope = 'pairwise'
),

tasks as (
    select
        collection,
        task_class,
        -- Open form has no count of wrong answers; it is taken as a choice among ten.
        coalesce(avg(n_options), 10) - 1 as n_wrong_options
    from {{ ref('questions') }}
    group by collection, task_class
),

-- A vote weighs the squared log odds that it is right, shared among the model's look-alikes: n copies count once.
-- Weak models fall for the same distractors, and the square keeps a crowd of them from outvoting the strong.
weights as (
    select
        collection,
        task_class,
        model,
        round(
            pow(greatest(
                0.05, ln(n_wrong_options * (n_correct + 1) / (n_graded - n_correct + 1))
            ), 2)
            / (1 + sum(pairs.shared_variance)),
            6
        )::decimal(18, 6) as weight
    from {{ ref('model_summary') }} as summaries
    inner join tasks using (collection, task_class)
    inner join pairs using (collection, task_class, model)
    group by collection, task_class, model, tasks.n_wrong_options, summaries.n_correct, summaries.n_graded
),

-- The total counts models that were not graded on a question too, so two votes to none weigh less than twenty.
totals as (
    select
        collection,
        task_class,
        sum(weight) as total_weight
    from weights
    group by collection, task_class
),

-- One pass over the grid weighs both sides.
tallies as materialized (
    select
        collection,
        grid.question_id,
        case when not grid.is_correct then grid.answer_key end as answer_key,
        sum(weights.weight) as weight
    from {{ ref('answer_grid') }} as grid
    inner join weights using (collection, task_class, model)
    where grid.is_correct or (grid.grade = 'incorrect' and grid.answer_key is not null)
    group by all
),

for_gold as (
    select
        collection,
        question_id,
        weight as gold_weight
    from tallies
    where answer_key is null
),

rivals as (
    select
        collection,
        question_id,
        wrong_answers.group_key,
        sum(tallies.weight) as rival_weight,
        list(answer_key) as answer_keys
    from tallies
    inner join {{ ref('int_wrong_answers') }} as wrong_answers using (collection, question_id, answer_key)
    group by collection, question_id, wrong_answers.group_key
    qualify row_number() over (partition by collection, question_id order by rival_weight desc, group_key asc) = 1
),

rival_keys as (
    select
        * exclude (answer_keys),
        unnest(answer_keys) as answer_key
    from rivals
),

described as (
    select
        collection,
        question_id,
        rival_keys.group_key,
        rival_keys.rival_weight,
        coalesce(min(grid.answer) filter (where answer_key = rival_keys.group_key), min(grid.answer)) as answer,
        list_sort(list(grid.model)) as rival_models
    from {{ ref('answer_grid') }} as grid
    inner join rival_keys using (collection, question_id, answer_key)
    semi join weights using (collection, task_class, model)
    where grid.grade = 'incorrect'
    group by all
),

-- If the models outvote most items with one label, but not with every label, they lean away from that label. Being
-- outvoted is then little evidence against a gold.
by_gold as (
    select
        collection,
        questions.task_class,
        questions.gold,
        count(*) as n_same_gold,
        count(described.group_key) as n_same_gold_suspect,
        2 * count(*) filter (where len(described.rival_models) > questions.n_correct) > n_same_gold as is_outvoted,
        is_outvoted and n_same_gold >= 10 and not bool_and(is_outvoted) over task as is_lean
    from {{ ref('questions') }} as questions
    left join described using (collection, question_id)
    where questions.has_fixed_options and questions.gold is not null and questions.is_ranked
    group by collection, questions.task_class, questions.gold
    window task as (partition by collection, questions.task_class)
)

select
    collection,
    questions.task_class,
    question_id,
    (described.rival_weight - coalesce(for_gold.gold_weight, 0))::double / totals.total_weight::double as score,
    row_number() over (
        partition by collection, questions.task_class
        order by score desc, described.rival_weight desc, md5(question_id) asc
    ) as rank,
    questions.question,
    questions.category,
    {{ gold_names('questions') }} as gold,
    case
        when questions.is_choice then {{ option_name('described.group_key', 'questions.options') }}
        else described.answer
    end as rival_answer,
    described.group_key as rival_key,
    described.rival_models,
    len(described.rival_models) as n_rival,
    questions.n_correct,
    questions.n_graded,
    by_gold.n_same_gold,
    by_gold.n_same_gold_suspect,
    coalesce(by_gold.is_lean, false) as is_lean
from described
left join for_gold using (collection, question_id)
inner join {{ ref('questions') }} as questions using (collection, question_id)
inner join totals using (collection, task_class)
left join by_gold using (collection, task_class, gold)
order by collection, questions.task_class, rank
