-- One row per row of `cases`, graded by the warehouse's own macros. It runs beside the warehouse's functions.
with
stated as (
    select distinct on (question_key)
        question_key, question, n_options, answer_type, tolerance,
        options::json::varchar[] as options,
        gold::json::varchar[] as golds,
        scale::json::double[] as scale,
        ratings::json::varchar[] as ratings
    from cases
),

ratings as (
    select
        question_key,
        case when scale is null then rating end as label,
        case when scale is not null then rating::double end as score
    from (select question_key, scale, unnest(ratings) as rating from stated)
),

questions as (
    select stated.* exclude (ratings) replace (coalesce(stated.golds, rated.golds) as golds)
    from stated
    left join ({{ rater_golds('ratings', 'question_key') }}) as rated using (question_key)
),

texts as (
    select number, question_key, false as is_swapped, answer as text, answer_key as given_key from cases
    union all
    select number, question_key, true, swapped_answer, null from cases
    where swapped_answer is not null
),

coded as ({{ code_texts('texts', 'questions') }}),

pairs as (
    select
        number, options, n_options, golds, given.answer_key, given.final_answer,
        swapped.answer_key as swapped_key, swapped.final_answer as swapped_final_answer
    from (from coded where not is_swapped) as given
    inner join (from coded where is_swapped) as swapped using (number, question_key)
    inner join questions using (question_key)
),

joined as ({{ both_orders('pairs') }})

select
    number,
    {{ first_grade('is_error', 'logged', 'coalesce(joint_grade, coded.rule_grade)') }} as grade,
    coalesce(joint_grade, coded.rule_grade) as rule_grade,
    to_json(questions.golds)::varchar as golds
from cases
inner join questions using (question_key)
inner join (select number, rule_grade from coded where not is_swapped) as coded using (number)
left join (select number, joint_grade from joined) using (number)
