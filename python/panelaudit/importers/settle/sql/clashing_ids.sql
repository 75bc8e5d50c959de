-- One row per question whose id clashes with another's, or has the same part before `~` as one that does.
with stems as (select number, question_id, split_part(question_id, '~', 1) as stem from named_questions)

select * from stems
where stem in (select stem from stems group by stem, question_id having count(*) > 1)
order by stem, number
