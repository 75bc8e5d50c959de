-- One row per fitness rule and thing that it measures: `k` of `n`, with an `example` where one helps.
{% set min_answers = 20 %}  {# fewer could all be alike by chance #}
{% set min_telling_answers = 10 %}
{% set max_comparisons = 20000000 %}

with summaries as (
    select
        *,
        n_questions - n_missing as n_answers
    from checked.model_summary
),

answer_shares as (
    select 'missing_answers' as rule, task_class, [model] as models, n_missing as k, n_questions as n from summaries
    {% for grade in ['error', 'unparsed', 'unresolved'] %}
        union all
        select '{{ grade }}_answers', task_class, [model], n_{{ grade }}, n_answers from summaries
    {% endfor %}
),

readable as (
    select
        task_class,
        question_id,
        model,
        answer,
        answer_key,
        is_choice,
        grade
    from checked.answer_grid
    where answer_key is not null or grade = 'refused'
),

answer_counts as (
    select
        task_class,
        model,
        case when grade != 'refused' then answer_key end as stance,
        min(case when grade = 'refused' then 'a refusal' when is_choice then upper(answer_key) else answer end) as example,
        count(*) as k
    from readable
    group by task_class, model, stance
),

commonest_answers as (
    select
        'constant_answer' as rule,
        task_class,
        [model] as models,
        example,
        k,
        sum(k) over (partition by task_class, model) as n
    from answer_counts
    qualify n >= {{ min_answers }} and row_number() over (partition by task_class, model order by k desc, stance) = 1
),

-- The work grows with the square of the models, so a very large grid is compared on a fixed sample.
compared_questions as (
    select question_id
    from checked.questions
    inner join (select task_class, count(*) as n_models from summaries group by task_class) using (task_class)
    qualify
        row_number() over (partition by task_class order by md5(question_id))
        <= greatest(200, {{ max_comparisons }} // (n_models * (n_models + 1) // 2))
),

compared_answers as (
    select * from readable
    where question_id in (select question_id from compared_questions)
),

-- Good models agree on right answers, and cautious ones on refusals. Only the other answers betray a copy.
model_pairs as (
    select
        'identical_models' as rule,
        a.task_class,
        [a.model, b.model] as models,
        count(*) filter (where a.answer_key = b.answer_key) as k,
        count(*) as n
    from compared_answers as a
    inner join compared_answers as b on a.question_id = b.question_id and a.model < b.model
    where not (a.grade = b.grade and a.grade in ('correct', 'refused'))
    group by a.task_class, a.model, b.model
    having n >= {{ min_telling_answers }}
),

questions as (
    select * from checked.questions
    where not is_left_out
),

commonest_golds as (
    select
        'constant_gold' as rule,
        task_class,
        min(array_to_string(gold, ' | ')) as example,
        count(*) as k,
        sum(count(*)) over (partition by task_class) as n
    from questions
    where gold is not null
    group by task_class, list_sort(list_transform(gold, lambda text: lower(trim(text))))
    qualify n >= {{ min_answers }} and row_number() over (partition by task_class order by k desc, example) = 1
),

copies as (
    select
        task_class,
        list_sort(list(question_id)) as question_ids,
        count(*) as n_copies
    from questions
    where question is not null
    group by task_class, plain(question), list_sort(list_transform(options, lambda text: plain(text)))
),

duplicates as (
    select
        'duplicate_questions' as rule,
        task_class,
        min(array_to_string(question_ids[:3], ' = ')) filter (where n_copies > 1) as example,
        sum(n_copies - 1) as k,
        sum(n_copies) as n
    from copies
    group by task_class
),

task_sizes as (
    select
        'too_few_questions' as rule,
        task_class,
        count(*) filter (where is_ranked) as k,
        count(*) as n
    from questions
    group by task_class
),

complete_questions as (
    select
        task_class,
        panel,
        question_id
    from checked.answer_grid
    inner join checked.panel_members using (task_class, model)
    where is_correct is not null
    group by task_class, panel, question_id, n_members
    having count(*) = n_members
),

panel_sizes as (
    select
        'too_few_panel_questions' as rule,
        task_class,
        panel,
        count(complete_questions.question_id) as k,
        task_sizes.k as n
    from (select distinct task_class, panel from checked.panel_members)
    inner join task_sizes using (task_class)
    left join complete_questions using (task_class, panel)
    group by task_class, panel, task_sizes.k
),

measures as (
    from answer_shares
    union all by name
    from commonest_answers
    union all by name
    from model_pairs
    union all by name
    from commonest_golds
    union all by name
    from duplicates
    union all by name
    from task_sizes
    union all by name
    -- A panel that has all the task class's questions has nothing to add to that row.
    from panel_sizes where k < n
    union all by name
    select 'too_few_panels' as rule, count(distinct panel) as k, (select count(distinct model) from summaries) as n
    from checked.panel_members
)

select
    rule,
    task_class,
    panel,
    coalesce(models, []) as models,
    left(example, 80) as example,
    k::bigint as k,
    n::bigint as n,
    case when starts_with(rule, 'too_few_') then k else k / n end::double as value
from measures
order by rule, case when starts_with(rule, 'too_few_') then value else -value end, task_class, panel, models
