select
    * replace (
        clipped(question, $max_text) as question,
        [clipped(one, $max_text) for one in gold] as gold,
        clipped(rival_answer, $max_text) as rival_answer
    ),
    count(*) over (partition by collection, task_class) as n_total
from suspect_gold
semi join shown_tasks using (collection, task_class)
qualify rank <= $max_suspects
order by collection, task_class, rank
