-- One row per panel or pool, ranking and stratum, over its questions with a replicated cell (protocol coding).
{% set stratum = 'collection, task_class, reported_as, is_pool, ranking, quintile' %}

with wrong_answers as (
    select * from {{ ref('int_wrong_answers') }}
),

questions as (
    select
        collection,
        question_id,
        -- A question without a label is in no stratum, and counting the words of long texts is slow.
        case when n_graded > 0 then len(regexp_extract_all(question, '\S+')) end as n_words,
        n_refused,
        (collection, question_id) in (
            select (collection, question_id) from wrong_answers
            where group_size >= 3
        ) as has_common_wrong_answer
    from {{ ref('questions') }}
),

replicated as (
    select
        panel_questions.*,
        wrong_answers.group_rank as wrong_group
    from {{ ref('int_panel_questions') }} as panel_questions
    left join {{ ref('wrong_consensus') }} as wrong_consensus using (collection, panel, question_id)
    left join wrong_answers
        on
            wrong_consensus.collection = wrong_answers.collection
            and wrong_consensus.question_id = wrong_answers.question_id
            and wrong_consensus.answer_key = wrong_answers.answer_key
    where panel_questions.n_replicated_protocol > 0
),

quintiles as (
    {{ stratified('replicated', ref('int_panel_rankings')) }}
),

strata as (
    select * from quintiles
    union all
    select * replace (null as quintile) from quintiles
    where ranking = 'leave_panel_out' and score = 0
),

by_question as (
    select
        {{ stratum }},
        question_id,
        sum(n_replicated_protocol) as n_replicated,
        sum(k_replicated_protocol) as k_replicated,
        count(*) > 1 as has_several_panels,
        count(wrong_group) = count(*) and min(wrong_group) = max(wrong_group) as has_one_wrong_answer
    from strata
    group by all
),

counted as (
    select
        {{ stratum }},
        count(*) as n_questions,
        sum(by_question.n_replicated)::bigint as n_replicated,
        sum(by_question.k_replicated)::bigint as k_replicated,
        median(questions.n_words) as median_words,
        avg(questions.n_refused) as refusals_per_question,
        count(*) filter (where questions.has_common_wrong_answer) as n_common_wrong,
        count(*) filter (where by_question.has_several_panels) as n_several_panels,
        count(*) filter (where by_question.has_several_panels and by_question.has_one_wrong_answer) as n_same_wrong
    from by_question
    inner join questions using (collection, question_id)
    group by all
)

select
    collection,
    task_class,
    reported_as as panel,
    is_pool,
    ranking,
    case when quintile is null then 'all_others_wrong' else 'quintile' end as stratum,
    quintile,
    n_questions,
    n_replicated,
    k_replicated,
    median_words,
    refusals_per_question,
    n_common_wrong,
    n_common_wrong / n_questions as common_wrong_rate,
    n_several_panels,
    n_same_wrong,
    n_same_wrong / nullif(n_several_panels, 0) as same_wrong_rate
from counted
order by collection, task_class, panel, ranking, quintile nulls first
