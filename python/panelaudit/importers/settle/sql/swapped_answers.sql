-- One row per new answer in the order BA, with its question's form and gold.
select position, question, model, text, task_class, options, n_options, gold
from answers
inner join asked using (question)
inner join kinds using (kind)
where is_swapped and run > 0
