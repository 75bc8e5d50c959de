-- One row per judge and two-label task class in which the judge does clearly worse than chance.
-- A judge that guesses has accuracies on the two labels that add up to 1, however often it gives each label.
with by_label as (
    select name, task_class, sum(graded.n) as n, coalesce(sum(graded.n) filter (where grade = 'correct'), 0) as n_correct
    from graded
    inner join kinds using (kind)
    where n_options = 2 and options is not null and grade in ('correct', 'incorrect') and logged is null
    group by name, task_class, options, golds
)

select name, task_class, sum(n_correct) as n_correct, sum(n) as n
from by_label
group by name, task_class
having count(*) = 2 and 1 - sum(by_label.n_correct / by_label.n) > 2.33 * sqrt(sum(0.25 / by_label.n))
order by name, task_class
