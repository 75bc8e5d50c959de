-- One row per judge and labelled question that it got wrong, with what it saw and what it said.
with answers as (
    {{ judging_answers(ref('answer_grid'), ref('questions'), ref('panel_members')) }}
)

select
    collection,
    task_class,
    answers.model as judge,
    question_id,
    coalesce({{ known_answer('answers.answer_key', 'questions') }}, answers.final_answer, answers.answer) as verdict,
    {{ gold_names('questions') }} as gold,
    answers.confidence,
    coalesce(answers.explanation, {{ if_it_says_more('answers.answer', 'verdict') }}) as explanation,
    questions.question,
    questions.output,
    questions.output_a,
    questions.output_b,
    questions.reference,
    questions.system,
    questions.category
from answers
inner join {{ ref('questions') }} as questions using (collection, task_class, question_id)
where not answers.is_correct
