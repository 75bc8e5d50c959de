-- The members of the panels that answered open-form questions, with their vendor where it is known.
select distinct
    model,
    labels.value as vendor
from panel_members as members
left join (select * from model_labels where label = 'vendor') as labels using (collection, model)
where collection = $collection and members.task_class in (
    select task_class from questions where collection = $collection and not is_choice
)
order by model
