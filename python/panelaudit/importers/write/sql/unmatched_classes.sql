-- One row per task class whose answers hardly ever match an open-form gold or a label, with an example.
-- Numbers and formulas are exempt, since a wrong one is simply wrong.
select
    task_class,
    sum(graded.n) as n_labelled,
    coalesce(sum(graded.n) filter (where grade = 'correct'), 0) as n_correct,
    arg_min(answer, (question, name)) as answer,
    arg_min(golds, (question, name)) as golds,
    arg_min_null(options, (question, name)) as options
from graded
inner join kinds using (kind)
where scale is null and coalesce(kinds.answer_type, 'text') = 'text' and golds is not null and grade != 'error'
group by task_class
having n_labelled >= 10 and n_correct < 0.01 * n_labelled
    and count(logged) = 0 and bool_and(n_options is null or grade != 'incorrect')
qualify count(*) over () = (select count(distinct task_class) from kinds where gold is not null)
order by task_class
