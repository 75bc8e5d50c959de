-- One row per fitness rule and thing that it measures: `k` of `n`, with an `example` where one helps.
{% set task = 'collection, task_class' %}
{% set min_answers = 20 %}  {# fewer could all be alike by chance #}
{% set min_telling_answers = 10 %}
{% set max_comparisons = 20000000 %}

with summaries as (
    select * from {{ ref('model_summary') }}
),

questions as (
    select * from {{ ref('questions') }}
    where not is_left_out
),

readable as (
    select * from {{ ref('answer_grid') }}
    where answer_key is not null or grade = 'refused'
),

-- Findings name an option by its text, where all the questions have the same.
option_texts as (
    select
        {{ task }},
        any_value(options) filter (where has_fixed_options) as options
    from questions
    group by all
),

answer_shares as (
    select
        {{ task }},
        unnest(['missing_answers', 'error_answers', 'unparsed_answers', 'unresolved_answers']) as rule,
        [model] as models,
        unnest([n_missing, n_error, n_unparsed, n_unresolved]) as k,
        n_questions - unnest([0, n_missing, n_missing, n_missing]) as n
    from summaries
),

commonest_answers as (
    select
        {{ task }},
        'constant_answer' as rule,
        [model] as models,
        case when grade != 'refused' then answer_key end as stance,
        min(case
            when grade = 'refused' then 'a refusal'
            when is_choice then {{ option_name('answer_key', 'option_texts.options') }}
            else answer
        end) as example,
        count(*) as k,
        sum(k) over (partition by {{ task }}, model) as n
    from readable
    inner join option_texts using ({{ task }})
    group by {{ task }}, model, stance
    qualify
        n >= {{ min_answers }} and row_number() over (partition by {{ task }}, model order by k desc, stance asc) = 1
),

tasks as (
    select
        {{ task }},
        count(*) * (count(*) + 1) // 2 as n_pairs
    from summaries
    group by all
),

-- The work grows with the square of the models, so a very large grid is compared on a fixed sample.
compared_questions as (
    select
        collection,
        question_id
    from {{ ref('questions') }}
    inner join tasks using ({{ task }})
    qualify
        row_number() over (partition by {{ task }} order by md5(question_id))
        <= greatest(200, {{ max_comparisons }} // n_pairs)
),

compared as (
    select * from readable
    semi join compared_questions using (collection, question_id)
),

-- Good models agree on right answers, and cautious ones on refusals. Only the other answers betray a copy.
model_pairs as (
    select
        {{ task }},
        'identical_models' as rule,
        [a.model, b.model] as models,
        count(*) filter (where a.answer_key = b.answer_key) as k,
        count(*) as n
    from compared as a
    inner join compared as b using ({{ task }}, question_id)
    where a.model < b.model and not (a.grade = b.grade and a.grade in ('correct', 'refused'))
    group by {{ task }}, a.model, b.model
    -- Without a label, most of the same answers are right ones, and tell little.
    having sum(if(a.grade = 'unlabelled', 0.05, 1)) >= {{ min_telling_answers }}
),

commonest_golds as (
    select
        {{ task }},
        'constant_gold' as rule,
        min(array_to_string(if(has_fixed_options, {{ gold_names('questions') }}, gold), ' | ')) as example,
        count(*) as k,
        sum(k) over (partition by {{ task }}) as n
    from questions
    where gold is not null
    group by {{ task }}, list_sort(list_transform(gold, lambda text: lower(trim(text))))
    qualify n >= {{ min_answers }} and row_number() over (partition by {{ task }} order by k desc, example asc) = 1
),

copies as (
    select
        {{ task }},
        list_sort(list(question_id)) as question_ids
    from questions
    where question is not null
    group by
        {{ task }},
        rules.plain(question),
        hash(system, system_a, system_b, output, output_a, output_b, reference),
        case when not has_fixed_options then list_sort(list_transform(options, lambda text: rules.plain(text))) end
),

duplicates as (
    select
        {{ task }},
        'duplicate_questions' as rule,
        min(array_to_string(question_ids[:3], ' = ')) filter (where len(question_ids) > 1) as example,
        sum(len(question_ids) - 1) as k,
        sum(len(question_ids)) as n
    from copies
    group by all
),

-- The sizes come twice: of the labelled questions, and of all, for a check whose baseline has the labels.
task_sizes as (
    select
        {{ task }},
        'too_few_questions' as rule,
        kinds.needs_labels,
        count(*) filter (where is_ranked or not needs_labels) as k,
        count(*) as n
    from questions
    cross join (values (true), (false)) as kinds (needs_labels)
    group by all
),

complete_questions as (
    select
        {{ task }},
        panel,
        count(is_correct) = n_members as is_graded,
        count(*) filter (where grade not in ('error', 'unparsed')) = n_members as is_answered
    from {{ ref('answer_grid') }}
    inner join {{ ref('panel_members') }} using ({{ task }}, model)
    group by {{ task }}, panel, question_id, n_members
),

-- A panel that answered every question would only repeat its task class's row, and so gets none.
panel_sizes as (
    select
        {{ task }},
        'too_few_panel_questions' as rule,
        panel,
        needs_labels,
        count(*) filter (where if(needs_labels, is_graded, is_answered)) as k,
        task_sizes.k as n
    from complete_questions
    inner join task_sizes using ({{ task }})
    group by {{ task }}, panel, needs_labels, task_sizes.k
    having count(*) filter (where if(needs_labels, is_graded, is_answered)) < task_sizes.k
),

panel_counts as (
    select
        collection,
        'too_few_panels' as rule,
        count(distinct panel) as k,
        count(distinct model) as n
    from {{ ref('collections') }}
    left join summaries using (collection)
    left join {{ ref('panel_members') }} using ({{ task }}, model)
    group by all
),

readings as (
    select
        {{ task }},
        issue as rule,
        message,
        n_found as k,
        n_checked as n
    from {{ ref('reading_issues') }}
),

measures as (
    {% for part in [
        'answer_shares', 'commonest_answers', 'model_pairs', 'commonest_golds', 'duplicates', 'task_sizes',
        'panel_sizes', 'panel_counts', 'readings'
    ] %}
        select * from {{ part }}
        {{ 'union all by name' if not loop.last }}
    {% endfor %}
)

select
    {{ task }},
    rule,
    needs_labels,
    panel,
    coalesce(models, []) as models,
    coalesce(message, left(example, 80)) as example,
    k::bigint as k,
    n::bigint as n,
    if(starts_with(rule, 'too_few_'), k, k / n)::double as value
from measures
