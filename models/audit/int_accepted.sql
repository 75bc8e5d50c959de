-- One row per panel and question whose answer int_accept_rule accepts, with the bound of its certificate.
-- A tied vote has no answer to accept, and a question that people left in dispute has none that is right.
{% set band = 'collection, task_class, panel, band' %}

with certificates as (
    select * from {{ ref('int_accept_rule') }}
    where verdict = 'certify'
),

candidates as (
    select
        {{ band }},
        question_id,
        status,
        answer,
        category,
        system
    from {{ ref('int_panel_labels') }}
    semi join certificates using ({{ band }})
    where has_answer and is_stratum_seen and status in ('graded', 'unlabelled', 'unresolved')
),

certified as (
    {{ with_certificates('candidates', 'certificates', band) }}
),

sliced as (
    {{ with_own_slices('certified', ref('int_accept_rule'), band, ['answer', 'category', 'system'], 'is_taken_out') }}
)

select
    {{ band }},
    question_id,
    status,
    certified_bound
from sliced
where certified_bound is not null and not list_contains([of_answer, of_category, of_system], true)
