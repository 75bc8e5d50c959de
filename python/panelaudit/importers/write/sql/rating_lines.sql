-- One row per new rating: its line of JSON.
select concat(
    '{"question_id": ', to_json(question_id), text_member('rater', rater), text_member('rating', ratings.text), '}', chr(10)
) as line
from ratings
inner join named_questions on number = question
where ratings.run > 0
order by question, rater
