-- One row per task class with replies.
with by_model as (
    select task_class, coalesce(sum(n) filter (where is_reply), 0) as n_replies, sum(n) as n_all
    from sorted_texts
    group by task_class, model
)

select task_class, sum(n_replies) as n_replies, max(n_replies <= 0.2 * n_all) as has_terse_model
from by_model
group by task_class
having sum(n_replies) > 0
