-- One row per case, with the columns that `grades.sql` reads.
select
    cases.number, question_key, text as question, form.options, form.n_options, form.gold, form.ratings,
    form.answer_type, form.tolerance, form.scale, given.*
from cases
left join questions on questions.number = form.asking
order by cases.number
