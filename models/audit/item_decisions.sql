-- One row per item: the verdict of its task class's leading panel, what to do with the item, and why.
{% set panel = 'collection, task_class, panel' %}

with items as (
    select
        {{ panel }},
        question_id,
        questions.category,
        questions.system,
        questions.is_disputed,
        questions.is_left_out,
        {{ label_text('questions') }} as label,
        ({{ waits_for_label() }}) or (votes.status = 'unlabelled' and not questions.is_disputed) as is_waiting,
        {{ answer_class('votes.answer_key', 'questions') }} as answer,
        votes.answer as panel_answer,
        votes.n_members,
        votes.votes,
        votes.band,
        votes.is_accepted,
        votes.verdict as band_verdict,
        list_contains([votes.verdict, votes.answer_verdict, votes.category_verdict], 'certify') as is_certified
    from {{ ref('questions') }} as questions
    left join {{ ref('task_summary') }} using (collection, task_class)
    left join {{ ref('panel_votes') }} as votes using ({{ panel }}, question_id)
),

sliced as (
    {{ with_own_slices(
        'items', ref('agreement_verdict'), panel ~ ', votes, band', ['answer', 'category', 'system'], 'is_taken_out'
    ) }}
),

worded as (
    select
        *,
        case
            when n_members = 1 then 'Verdicts like this one'
            when votes = n_members then if(votes = 2, 'Both', 'All ' || votes) || ' judges agree, and such verdicts'
            else printf('%d of the %d judges agree, and such verdicts', votes, n_members)
        end as such_verdicts,
        case
            when of_answer then printf('the verdict “%s”', answer)
            when of_category then printf('the category “%s”', category)
            when of_system then printf('the system “%s”', system)
        end as left_out
    from sliced
)

select
    collection,
    task_class,
    question_id,
    panel_answer as verdict,
    case
        when is_disputed or is_left_out then 'send to a person'
        when is_waiting is not true then 'already labelled'
        when is_accepted then 'accept'
        else 'send to a person'
    end as decision,
    case
        when is_disputed then 'People’s labels tie, or they could not tell.'
        when is_left_out then 'A review found its label wrong, and gave no other.'
        when is_waiting is not true then coalesce('Go by people’s label: ' || label, 'It has been graded.')
        when is_accepted then such_verdicts || ' are seldom wrong.'
        when panel is null then 'No panel has judges that all answered these items.'
        when votes is null then 'A judge gave no verdict that can be read.'
        when panel_answer is null then if(n_members = 1, 'The judge refused.', 'No verdict leads the vote.')
        when is_certified and left_out is not null then printf('The labels do not vouch for %s.', left_out)
        when is_certified then 'No labelled item is like this one.'
        when band_verdict = 'escalate' then such_verdicts || ' are wrong too often.'
        else such_verdicts || ' have not been shown to be safe.'
    end as why,
    case decision when 'accept' then panel_answer when 'already labelled' then label end as final_label
from worded
