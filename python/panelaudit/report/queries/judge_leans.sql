-- The clear leans, the surest first. A judge without any keeps one row for each kind of slice that was searched.
select *
from judge_leans
semi join shown_tasks using (collection, task_class)
qualify
    row_number() over (partition by collection, task_class, judge, slice_kind order by abs(z) desc, measure, gold, slice)
    <= if(is_clear, $max_leans, 1)
order by collection, task_class, abs(z) desc, judge, slice_kind, measure, gold, slice
