-- One row per task class and common short answer, the commonest first. Long replies are left out.
select task_class, text, sum(n) as n_said, sum(n_said) over (partition by task_class) as n_all, max(n) as n_items
from sorted_texts
where not is_reply
group by task_class, text
qualify row_number() over (partition by task_class order by n_said desc, text) <= $most
order by n_said desc, text
