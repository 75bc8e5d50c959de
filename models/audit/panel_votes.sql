-- One row per panel and question that every member answered: the vote, its verdict and the question's quintiles.
{% set panel = 'collection, task_class, panel' %}

with votes as (
    select
        asked.*,
        questions.category,
        {{ answer_class('asked.answer_key', 'questions') }} as answer_slice,
        case
            when questions.is_choice then {{ option_name('asked.answer_key', 'questions.options') }}
            when rules.is_score(asked.answer_key) then printf('%.15g', rules.score_of(asked.answer_key))
        end as known_answer
    from {{ ref('int_panel_questions') }} as asked
    inner join {{ ref('int_questions') }} as questions using (collection, task_class, question_id)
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

verdicts as (
    select
        collection as in_collection,
        task_class as in_task_class,
        panel as in_panel,
        votes,
        slice_kind,
        slice,
        verdict
    from {{ ref('agreement_verdict') }}
)

select
    {{ panel }},
    question_id,
    votes.n_members,
    votes.votes,
    case when votes.votes > 1 then votes.answer_key end as answer_key,
    case when votes.votes > 1 then coalesce(votes.known_answer, worded.words) end as answer,
    votes.status,
    case when votes.status = 'graded' and votes.votes > 1 then votes.is_right end as is_right,
    case when votes.status = 'graded' then votes.n_correct end as n_correct,
    {% for kind in ['all', 'category', 'answer'] %}
        of_{{ kind }}.verdict as {{ 'verdict' if kind == 'all' else kind ~ '_verdict' }},
    {% endfor %}
    {{ rankings() | join('_quintile, ') ~ '_quintile' }},
    coalesce(
        votes.votes > 1
        and list_contains([of_all.verdict, of_category.verdict, of_answer.verdict], 'certify')
        and not list_contains([of_category.verdict, of_answer.verdict], 'escalate'),
        false
    ) as is_accepted
from votes
left join worded using ({{ panel }}, question_id)
{% for kind, slice in [('all', 'null'), ('category', 'votes.category'), ('answer', 'votes.answer_slice')] %}
    left join verdicts as of_{{ kind }}
        on
            of_{{ kind }}.slice_kind = '{{ kind }}'
            and collection = of_{{ kind }}.in_collection
            and task_class = of_{{ kind }}.in_task_class
            and panel = of_{{ kind }}.in_panel
            and votes.votes = of_{{ kind }}.votes
            and {{ slice }} is not distinct from of_{{ kind }}.slice
{% endfor %}
