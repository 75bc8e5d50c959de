-- One row per open-form task class whose raters seldom say what a model says. They more likely grade the answers.
select task_class, count(*) as n
from described_ratings as own
where run > 0 and is_open and $is_doubtful
group by task_class
having count(*) filter (
    where exists (from answers where answers.question = own.question and lower(answers.text) = lower(own.text))
) < $min_echoed * count(*)
