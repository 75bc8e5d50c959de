-- One row per line of an answers file.
with lines as (
    {{ read_rows('answers', {
        'question_id': 'varchar', 'model': 'varchar', 'answer': 'varchar', 'answer_key': 'varchar',
        'grade': 'varchar', 'grader': 'varchar', 'confidence': 'varchar', 'status': 'varchar', 'salt': 'varchar',
        'swapped_answer': 'varchar', 'explanation': 'varchar', 'reply': 'varchar', 'metadata': 'json'
    }) }}
)

select
    * exclude (fields),
    {{ unless_blank('fields.question_id') }} as question_id,
    {{ unless_blank('fields.model') }} as model,
    fields.answer,
    {{ unless_blank('fields.answer_key') }} as given_key,
    {{ keyword('fields.grade') }} as grade,
    {{ keyword('fields.grader') }} as grader,
    {{ number_columns('confidence') }},
    coalesce({{ keyword('fields.status') }} = 'error', false) as is_error,
    fields.salt,
    coalesce(fields.explanation, {{ if_it_says_more('fields.reply', 'fields.answer') }}) as explanation,
    {{ unless_blank('fields.swapped_answer') }} as swapped_answer
from lines
