-- One row per panel and question that every member answered: the vote, its verdict and the question's quintiles.
{% set panel = 'collection, task_class, panel' %}

with votes as (
    select
        asked.*,
        {{ has_answer('asked') }} as has_answer,
        bands.band,
        questions.category,
        questions.system,
        {{ answer_class('asked.answer_key', 'questions') }} as answer,
        {{ known_answer('asked.answer_key', 'questions') }} as known_answer
    from {{ ref('int_panel_questions') }} as asked
    inner join {{ ref('int_questions') }} as questions using (collection, task_class, question_id)
    inner join {{ ref('int_vote_bands') }} as bands on {{ is_in_band('asked', 'bands') }}
),

-- In open form, the words of a member who gave that key.
worded as (
    select
        {{ panel }},
        question_id,
        min(coalesce(grid.final_answer, grid.answer)) as words
    from votes
    inner join {{ ref('panel_members') }} using ({{ panel }})
    inner join {{ ref('answer_grid') }} as grid using (collection, task_class, question_id, model, answer_key)
    where votes.known_answer is null
    group by all
),

judged as (
    {{ with_own_slices(
        'votes', ref('agreement_verdict'), panel ~ ', votes, band', ['all', 'category', 'answer', 'system'], 'verdict'
    ) }}
)

select
    {{ panel }},
    question_id,
    judged.n_members,
    judged.votes,
    case when judged.has_answer then judged.answer_key end as answer_key,
    case when judged.has_answer then coalesce(judged.known_answer, worded.words) end as answer,
    judged.status,
    case when judged.status = 'graded' and judged.has_answer then judged.is_right end as is_right,
    case when judged.status = 'graded' then judged.n_correct end as n_correct,
    judged.of_all as verdict,
    judged.of_category as category_verdict,
    judged.of_answer as answer_verdict,
    {{ rankings() | join('_quintile, ') ~ '_quintile' }},
    accepted.certified_bound is not null as is_accepted,
    judged.of_system as system_verdict,
    judged.band
from judged
left join worded using ({{ panel }}, question_id)
left join {{ ref('int_accepted') }} as accepted using ({{ panel }}, question_id)
