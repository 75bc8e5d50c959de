-- The questions that a prompt can show whole. It holds only the question's text and its lettered options.
select question_id
from questions
where
    collection = $collection and question != '' and (not is_choice or len(options) <= $max_options)
    and list_bool_and([contains(question, coalesce(judged, '')) for judged in [output, output_a, output_b]])
