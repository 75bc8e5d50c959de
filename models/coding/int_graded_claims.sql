-- One row per question and distinct claim: its answer key, and its grade against the golds.
-- This is the string rules' last step.
-- depends_on: {{ ref('int_equivalence_functions') }}
with claims as (
    select distinct {{ claim_columns() | join(', ') }} from {{ ref('int_claims') }}
),

graded as (
    {{ graded_claims('claims', ref('int_asked'), ref('int_parsed_formulas')) }}
)

select * from graded
