-- One row per row of int_claims, with its answer key and its grade against the golds.
select
    texts.question_key,
    texts.text,
    texts.given_key,
    nullif(coalesce(texts.final_answer, texts.text), '') as final_answer,
    texts.is_refusal,
    graded.answer_key,
    graded.rule_grade
from {{ ref('int_claims') }} as texts
inner join {{ ref('int_graded_claims') }} as graded
    on
        texts.claim is not distinct from graded.claim
        {% for column in claim_columns() if column != 'claim' %}
            and texts.{{ column }} = graded.{{ column }}
        {% endfor %}
