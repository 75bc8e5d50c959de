-- One row per row of int_claims, with its answer key and its grade against the golds.
{{ config(materialized='ephemeral') }}

select
    texts.question_key,
    texts.text,
    texts.given_key,
    texts.final_answer,
    texts.is_refusal,
    graded.answer_key,
    graded.rule_grade
from {{ ref('int_claims') }} as texts
inner join {{ ref('int_graded_claims') }} as graded
    on
        {% for column in claim_columns() %}
            {{ 'and' if not loop.first }} texts.{{ column }} {{ 'is not distinct from' if column == 'claim' else '=' }} graded.{{ column }}
        {% endfor %}
