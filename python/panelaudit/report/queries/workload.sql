-- One row per panel: how many of the task class's questions its verdicts accept. The rest go to a person.
select
    collection,
    task_class,
    panel,
    count(*) filter (where is_accepted) as n_accepted,
    count(*) filter (where is_accepted and {{ waits_for_label() }}) as n_unlabelled_accepted,
    count(is_right) filter (where is_accepted) as n_labelled_accepted,
    count(*) filter (where is_accepted and not is_right) as n_wrong_accepted
from panel_votes
semi join listed_panels using (collection, task_class, panel)
inner join questions using (collection, task_class, question_id)
where is_accepted is not null
group by all
order by all
