-- One row per question and distinct text, so that each is read once: what it gives as its answer.
-- This is the string rules' second step.
with given as (
    select
        collection,
        question_id,
        answer as text,
        given_key
    from {{ ref('stg_answers') }}
    union all
    select
        collection,
        question_id,
        unnest([answer, shown]) as text,
        null as given_key
    from {{ ref('stg_exposures') }}
    union all
    select
        collection,
        question_id,
        swapped_answer as text,
        null as given_key
    from {{ ref('stg_answers') }}
    where swapped_answer is not null
),

texts as (
    select distinct
        questions.question_key * versions.sign as question_key,
        given.text,
        given.given_key
    from given
    inner join {{ ref('int_questions') }} as questions using (collection, question_id)
    inner join {{ gold_versions() }} using (is_regraded)
),

claims as (
    {{ claims('texts', ref('int_asked')) }}
)

-- Most final answers are the whole text, which is costly to store twice. int_coded_texts puts them back.
select * replace (case when final_answer is distinct from text then coalesce(final_answer, '') end as final_answer)
from claims
