-- One row per line of a reviews file. A row with a model reviews an answer; one without, a gold label.
with lines as (
    {{ read_rows('reviews', {
        'question_id': 'varchar', 'model': 'varchar', 'reviewer': 'varchar', 'grader': 'varchar',
        'grade': 'varchar', 'gold_status': 'varchar', 'gold': 'json', 'is_random': 'varchar', 'note': 'varchar'
    }) }}
)

select
    * exclude (fields),
    {{ unless_blank('fields.question_id') }} as question_id,
    {{ unless_blank('fields.model') }} as model,
    {{ unless_blank('fields.reviewer') }} as reviewer,
    {{ keyword('fields.grader') }} as grader,
    {{ keyword('fields.grade') }} as grade,
    {{ keyword('fields.gold_status') }} as gold_status,
    fields.note,
    {{ text_list('fields.gold') }} as golds,
    coalesce({{ keyword('fields.is_random') }} = 'true', false) as is_random
from lines
