-- One row per model and case, with its number of answers. A case is a distinct input to the warehouse's grading.
with
rated as (
    select question, to_json(list_sort(list(text)))::varchar as ratings from ratings group by question
),

counted as (
    select
        kind, model, answer, answer_key, swapped_answer, is_error, grade as logged,
        case when gold is null then ratings end as ratings,
        -- The rules read a question's text only in open form, and there only if it has a gold.
        case when n_options is null and scale is null and coalesce(gold, ratings) is not null then question end as asking,
        -- Answers with a logged grade stay apart by question, so that a contradiction can name its question.
        case when logged is not null then question end as own,
        min(question) as question,
        count(*) as n
    from kept
    inner join (select kind, gold, n_options, scale from kinds) using (kind)
    left join rated using (question)
    group by all
)

select
    model, question, kind, counted.n,
    {
        'asking': case when not is_blank then asking end,
        -- Against a gold that is a letter, a letter is right or wrong whatever the options say.
        'options': case
            when (
                gold is not null and answer_key is null and swapped_answer is null
                and strlen(answer) = 1 and ascii(answer) - 64 between 1 and least(n_options, 26)
            ) is not true then options
        end,
        'n_options': n_options, 'gold': gold, 'ratings': ratings,
        'answer_type': answer_type, 'tolerance': tolerance, 'scale': scale
    } as form,
    {
        -- Without a gold or options, it only matters whether there is an answer.
        'answer': case when coalesce(gold, ratings, n_options::varchar, scale) is null then left(answer, 0) || 'x' else answer end,
        'answer_key': answer_key, 'swapped_answer': swapped_answer, 'is_error': is_error, 'logged': logged
    } as given
from counted
inner join kinds using (kind)
inner join asked using (question, kind)
