-- One row per rater who gives one question two ratings in this import. Such a column grades each model's answer.
select rater, min(question) as question from single_ratings
where run > 0 and again is not null
group by rater
