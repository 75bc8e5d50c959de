-- One row per question: what it asks for, the words that only echo it, and its golds' keys.
-- This is the string rules' first step. Where a review replaced the gold, the question is here again with the first
-- one, under the negative key.
-- depends_on: {{ ref('int_reply_functions') }}, {{ ref('int_value_functions') }}, {{ ref('int_word_functions') }}
-- depends_on: {{ ref('int_value_relation') }}
with questions as (
    select * from {{ ref('int_questions') }}
),

question_versions as (
    select
        question_key,
        question,
        options,
        n_options,
        answer_type,
        scale,
        tolerance,
        golds
    from questions
    union all
    select
        -question_key as question_key,
        question,
        options,
        n_options,
        answer_type,
        scale,
        tolerance,
        first_golds as golds
    from questions
    where is_regraded
),

asked as (
    {{ asked_questions('question_versions', golds_are_keys=true) }}
)

select * from asked
