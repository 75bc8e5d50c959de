-- One row per side and question. It `is_asked_again` if both sides have it, and `is_shared` if both have it labelled.
-- A question that is asked again stays in the baseline's task class.
with same_questions as (
    select * from {{ ref('int_drift_shared_ids') }}
    where change is distinct from 'changed_question'
)

select
    'baseline' as side,
    question_id,
    questions.task_class,
    questions.task_class as own_task_class,
    questions.is_ranked and (change is distinct from 'changed_gold') as is_compared,
    coalesce(same_questions.is_labelled, false) as is_shared,
    same_questions.question_id is not null as is_asked_again,
    coalesce(questions.group_id, question_id) as source
from {{ source('baseline', 'questions') }} as questions
left join same_questions using (question_id)
union all
select
    'checked' as side,
    question_id,
    coalesce(same_questions.task_class, task_matches.task_class) as task_class,
    questions.task_class as own_task_class,
    questions.is_ranked and (change is distinct from 'changed_gold') as is_compared,
    coalesce(same_questions.is_labelled, false) as is_shared,
    same_questions.question_id is not null as is_asked_again,
    coalesce(if(is_asked_again, same_questions.group_id, questions.group_id), question_id) as source
from {{ source('checked', 'questions') }} as questions
left join same_questions using (question_id)
inner join {{ ref('int_drift_task_matches') }} as task_matches on questions.task_class = task_matches.new_task_class
