-- One row per item whose only label is one person's review, in random order.
select question_id, any_value(reviews.reviewer)
from main.reviews
inner join main.questions using (collection, task_class, question_id)
semi join (from staging.stg_questions where golds is null) using (collection, question_id)
where collection = $collection and list_contains($task_classes, task_class) and reviews.judge is null and questions.n_ratings <= 1
group by question_id
having count(*) = 1 and bool_and(reviews.grader = 'human')
order by md5(question_id)
