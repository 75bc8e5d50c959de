-- One row per answer, even to a question that a review left out: its grade, and its grade before any review.
with questions as (
    select * from {{ ref('int_questions') }}
),

texts as (
    select * from {{ ref('int_coded_texts') }}
    where question_key > 0  -- This changes no result, but gives a faster plan.
),

texts_by_first_gold as (
    select * from {{ ref('int_coded_texts') }}
    where question_key < 0
),

orders as (
    select
        question_key,
        model,
        joint_key,
        joint_grade
    from {{ ref('int_both_orders') }}
),

answer_reviews as (
    select * from {{ ref('stg_reviews') }}
    where model is not null and {{ var('apply_reviews') }}::boolean
),

reviews as (
    {{ settled_reviews('answer_reviews', 'collection, question_id, model', 'grade') }}
),

gathered as (
    select
        collection,
        questions.task_class,
        question_id,
        answers.model,
        answers.answer,
        answers.confidence,
        answers.is_error,
        answers.metadata,
        answers.explanation,
        questions.category,
        questions.is_choice,
        questions.is_regraded,
        questions.is_left_out,
        texts.final_answer,
        coalesce(orders.joint_key, texts.answer_key) as answer_key,
        coalesce(orders.joint_grade, texts.rule_grade) as rule_grade,
        coalesce(first_orders.joint_grade, texts_by_first_gold.rule_grade, orders.joint_grade, texts.rule_grade)
            as first_rule_grade,
        case when questions.scale is not null then questions.golds[1]::double end as gold_score,
        case when questions.scale is not null then questions.first_golds[1]::double end as first_gold_score,
        coalesce(answers.grade, grades.grade) as supplied_grade,
        case when answers.grade is null then grades.grader else answers.grader end as supplied_grader,
        reviews.opinion as review_grade,
        reviews.grader as review_grader
    from {{ ref('stg_answers') }} as answers
    inner join questions using (collection, question_id)
    -- Every answer has its text. An inner join may be planned before the questions', and pair every "A" with every "A".
    left join texts
        on
            questions.question_key = texts.question_key
            and answers.answer is not distinct from texts.text
            and answers.given_key is not distinct from texts.given_key
    left join texts_by_first_gold
        on
            questions.question_key = -texts_by_first_gold.question_key
            and answers.answer is not distinct from texts_by_first_gold.text
            and answers.given_key is not distinct from texts_by_first_gold.given_key
    left join {{ ref('stg_grades') }} as grades using (collection, question_id, model)
    left join reviews using (collection, question_id, model)
    left join orders on questions.question_key = orders.question_key and answers.model = orders.model
    left join orders as first_orders
        on questions.question_key = -first_orders.question_key and answers.model = first_orders.model
),

sourced as (
    select
        *,
        case
            when is_error then 'status'
            -- Grades given before the gold was replaced no longer hold, though a refusal is still one.
            when is_regraded and supplied_grade = 'refused' then 'supplied'
            when is_regraded and ({{ is_graded('rule_grade') }} or review_grade is null) then 'rules'
            when is_regraded then 'review'
            when review_grader = 'model' and supplied_grader = 'human' then 'supplied'
            when review_grade is not null then 'review'
            when supplied_grade is not null then 'supplied'
            else 'rules'
        end as grade_source
    from gathered
),

graded as (
    select
        *,
        case grade_source
            when 'status' then 'error'
            when 'review' then review_grade
            when 'supplied' then supplied_grade
            else rule_grade
        end as grade,
        case
            when grade_source = 'review' then review_grader
            when grade_source = 'supplied' then supplied_grader
            when grade_source = 'rules' and {{ is_graded('rule_grade') }} then 'string'
        end as grader
    from sourced
)

select
    collection,
    task_class,
    question_id,
    model,
    answer,
    case when not is_error then answer_key end as answer_key,
    grade,
    grader,
    case when {{ is_graded('grade') }} then grade = 'correct' end as is_correct,
    confidence,
    {{ first_grade('is_error', 'supplied_grade', 'first_rule_grade') }} as first_grade,
    is_choice,
    category,
    case when not is_error then final_answer end as final_answer,
    case when not is_error then rule_grade end as rule_grade,
    grade_source = 'rules' and {{ is_graded('grade') }} as is_rule_graded,
    case when not is_error then rules.score_of(answer_key) end as score,
    score - gold_score as score_offset,
    score - first_gold_score as first_offset,
    is_regraded,
    is_left_out,
    supplied_grade,
    metadata,
    explanation
from graded
