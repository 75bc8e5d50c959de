-- One row per row of `outcomes`, with its grade.
select
    name, kind, question, n, given.answer, given.logged, golds, grade,
    grade != rule_grade and grade in ('correct', 'incorrect') and rule_grade in ('correct', 'incorrect') as is_contradicted
from outcomes
inner join cases using (form, given)
inner join case_grades using (number)
inner join models using (model)
