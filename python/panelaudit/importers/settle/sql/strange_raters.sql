-- One row per open-form task class whose raters seldom give an answer that a model gave.
-- Such raters are more likely grading the models' answers than answering the questions.
select task_class, count(*) as n
from described_ratings as own
where run > 0 and is_open and $is_doubtful
group by task_class
having count(*) filter (
    where exists (from answers where answers.question = own.question and lower(answers.text) = lower(own.text))
) < $min_echoed * count(*)
