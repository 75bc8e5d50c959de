-- One row per question and model that answered it, with the grade that every figure uses.
with labels as (
    select
        collection,
        model,
        max(value) filter (where label = 'tier') as tier,
        max(value) filter (where label = 'vendor') as vendor,
        max(value) filter (where label = 'bloc') as bloc,
        max(value) filter (where label = 'lineage') as lineage
    from {{ ref('model_labels') }}
    group by collection, model
)

select
    graded.* exclude (
        final_answer, rule_grade, is_rule_graded, score, score_offset, first_offset, is_regraded, is_left_out,
        supplied_grade, metadata, explanation
    ),
    labels.tier,
    labels.vendor,
    labels.bloc,
    labels.lineage,
    graded.final_answer,
    graded.rule_grade,
    graded.is_rule_graded,
    graded.score,
    graded.score_offset,
    graded.supplied_grade,
    graded.metadata,
    graded.explanation
from {{ ref('int_graded_answers') }} as graded
left join labels using (collection, model)
where not graded.is_left_out
