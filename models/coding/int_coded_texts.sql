-- One row per question and distinct text, so that the string rules read each text once.
-- Where a review replaced the gold, the texts are also graded against the first one, under the negative key.
with questions as (
    select * from {{ ref('int_questions') }}
),

question_versions as (
    select
        question_key,
        question,
        options,
        n_options,
        golds
    from questions
    union all
    select
        -question_key as question_key,
        question,
        options,
        n_options,
        first_golds as golds
    from questions
    where is_regraded
),

given as (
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
),

texts as (
    select distinct
        questions.question_key * versions.sign as question_key,
        given.text,
        given.given_key
    from given
    inner join questions using (collection, question_id)
    inner join (values (false, 1), (true, 1), (true, -1)) as versions (is_regraded, sign) using (is_regraded)
),

coded as (
    -- sqlfluff cannot parse the rules' lambdas of two arguments.
    {{ code_texts('texts', 'question_versions') }}  -- noqa: PRS
)

select
    question_key,
    text,
    given_key,
    answer_key,
    is_refusal,
    rule_grade
from coded
