-- One row per row of one table and criterion, with the id that its question has in the collection.
select place, criterion, question_id
from row_items
inner join named_questions on question = number
where row_items.run = $run
