-- One row per panel, choice task class and open-form task class: over all their questions, and over twins alone.
{% set comparison = 'collection, task_class, open_task_class, panel, metric' %}

with tasks as (
    select distinct
        collection,
        task_class,
        is_choice
    from {{ ref('questions') }}
),

summaries as (
    select
        consensus.*,
        tasks.is_choice
    from {{ ref('consensus_error') }} as consensus
    inner join tasks using (collection, task_class)
    where consensus.n_questions > 0
),

unpaired as (
    select
        collection,
        choice.task_class,
        open_form.task_class as open_task_class,
        panel,
        case
            when
                2 * choice.n_with_confidence > choice.n_questions
                and 2 * open_form.n_with_confidence > open_form.n_questions
                then 'confident_wrong'
            else 'unanimous_wrong'
        end as metric,
        -- A format in which models often omit their confidence must not look safer for it.
        if(metric = 'confident_wrong', choice.n_with_confidence, choice.n_questions) as n_choice,
        if(metric = 'confident_wrong', choice.n_confident_wrong, choice.n_unanimous_wrong) as k_choice,
        if(metric = 'confident_wrong', open_form.n_with_confidence, open_form.n_questions) as n_open,
        if(metric = 'confident_wrong', open_form.n_confident_wrong, open_form.n_unanimous_wrong) as k_open
    from summaries as choice
    inner join summaries as open_form using (collection, panel)
    where choice.is_choice and not open_form.is_choice
),

twins as (
    select
        collection,
        panel_questions.task_class,
        panel_questions.panel,
        questions.twin_id,
        {{ is_unanimously_wrong('panel_questions') }} as is_wrong,
        case
            when panel_questions.min_confidence is not null then {{ is_confidently_wrong('panel_questions') }}
        end as is_confident_wrong
    from {{ ref('int_panel_questions') }} as panel_questions
    inner join {{ ref('questions') }} as questions using (collection, question_id)
    where panel_questions.status = 'graded' and questions.twin_id is not null
    -- Where a task class has one twin_id twice, nothing says which question to pair.
    qualify count(*) over (partition by collection, panel_questions.task_class, panel, twin_id) = 1
),

pairs as (
    select
        unpaired.*,
        if(unpaired.metric = 'confident_wrong', choice.is_confident_wrong, choice.is_wrong) as in_choice,
        if(unpaired.metric = 'confident_wrong', open_form.is_confident_wrong, open_form.is_wrong) as in_open
    from unpaired
    inner join twins as choice using (collection, task_class, panel)
    inner join twins as open_form using (collection, panel, twin_id)
    where unpaired.open_task_class = open_form.task_class
),

both_ways as (
    select
        {{ comparison }},
        true as is_paired,
        count(*) as n_choice,
        count(*) filter (where in_choice) as k_choice,
        count(*) as n_open,
        count(*) filter (where in_open) as k_open,
        count(*) filter (where in_choice and not in_open) as n_choice_only,
        count(*) filter (where in_open and not in_choice) as n_open_only
    from pairs
    where in_choice is not null and in_open is not null
    group by all
    union all by name
    select
        *,
        false as is_paired
    from unpaired
)

select
    *,
    not is_paired as is_confounded,
    k_choice / n_choice as choice_rate,
    k_open / n_open as open_rate,
    choice_rate - open_rate as difference
from both_ways
