-- One row per panel and question that has a confidence or a position in the sheet.
-- It says which third of the members' mean confidence, and which tenth of the sheet, the question is in. Only a panel
-- with unlabelled questions needs these.
{% set panel = 'collection, task_class, panel' %}

with partly_labelled as (
    select distinct {{ panel }} from {{ ref('int_panel_questions') }}
    where status = 'unlabelled'
),

votes as (
    {% for votes in [ref('int_panel_questions'), ref('int_first_votes')] %}
        select
            {{ panel }},
            question_id,
            mean_confidence
        from {{ votes }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

items as (
    select distinct
        {{ panel }},
        question_id,
        votes.mean_confidence as confidence,
        case when not collections.has_random_labels then questions.position end as position
    from votes
    semi join partly_labelled using ({{ panel }})
    inner join {{ ref('int_questions') }} as questions using (collection, task_class, question_id)
    inner join {{ ref('collections') }} as collections using (collection)
    where votes.mean_confidence is not null or questions.position is not null
)

select
    {{ panel }},
    {{ part_of('confidence', 3, panel) }} as confidence_third,
    {{ part_of('position', 10, panel) }} as sheet_tenth,
    confidence,
    position,
    question_id
from items
