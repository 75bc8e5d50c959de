-- One row per task class in which a review changed a gold: whether that review could also have found hidden errors.
select
    collection,
    task_class,
    case
        when count(review_kind) filter (where first_golds is not null) = count(first_golds) then 'whole'
        when bool_or(review_kind = 'random') then 'sampled'
        else 'one_sided'
    end as gold_review,
    count(*) filter (where review_kind = 'random' and (is_regraded or is_left_out or is_contested)) as n_found_at_random
from {{ ref('int_questions') }}
group by collection, task_class
having bool_or(is_regraded or is_left_out)
