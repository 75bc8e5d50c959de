-- The grid holds each answer once and with a grade, but for those to questions that a review left out.
with staged as (
    select
        collection,
        count(*) as n_staged
    from {{ ref('stg_answers') }}
    inner join {{ ref('int_questions') }} as questions using (collection, question_id)
    where not questions.is_left_out
    group by collection
),

coded as (
    select
        collection,
        count(grade) as n_coded
    from {{ ref('answer_grid') }}
    group by collection
)

select * from staged
full outer join coded using (collection)
where n_staged is distinct from n_coded
