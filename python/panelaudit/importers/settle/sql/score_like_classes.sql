-- One row per task class whose answers are nearly all small numbers, and not only 1 and 0.
-- `lowest_score` ignores -1, which often stands for a failed call.
select
    task_class,
    min(score) as lowest,
    min(score) filter (where score != -1) as lowest_score,
    max(score) as highest,
    bool_or(score % 1 != 0) as has_fractions
from said
left join scores on beginning = left(text, 50)
where text is not null
group by task_class
having
    sum(n) filter (where score is not null) >= $min_share * sum(n)
    and lowest >= -1 and highest <= case when bool_or(is_judged) then 100 else 10 end
    and lowest != highest and bool_or(score not in (0, 1))
order by task_class
