select
    * replace (
        clipped(question, $max_searched) as question,
        [clipped(one, $max_searched) for one in gold] as gold,
        clipped(rival_answer, $max_searched) as rival_answer
    ),
    count(*) over (partition by collection, task_class) as n_total
from suspect_gold
semi join shown_tasks using (collection, task_class)
qualify rank <= $max_suspects
order by collection, task_class, rank
