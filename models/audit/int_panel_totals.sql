-- One row per panel: its majority beside its best member and a constant guess, and its mix of votes.
{% set panel = 'collection, task_class, panel' %}

with panels as (
    select distinct
        {{ panel }},
        n_members
    from {{ ref('panel_members') }}
),

by_votes as (
    select
        {{ panel }},
        sum(n_questions)::bigint as n_questions,
        sum(n_questions - n_wrong)::bigint as n_majority_correct,
        sum(n_unlabelled)::bigint as n_unlabelled,
        sum(n_unresolved)::bigint as n_unresolved,
        -- Unknown where some unlabelled questions have votes that no labelled one has.
        case
            when bool_and(n_unlabelled = 0 or n_questions > 0)
                then sum(n_unlabelled * error_rate order by votes) / nullif(sum(n_unlabelled), 0)
        end as unlabelled_error_rate,
        list(n_questions order by votes) as labelled_mix,
        list(n_unlabelled order by votes) as unlabelled_mix
    from {{ ref('agreement_verdict') }}
    where slice_kind = 'all'
    group by all
),

best_members as (
    select * from {{ ref('int_member_accuracy') }}
    qualify row_number() over (partition by {{ panel }} order by n_correct desc, model asc) = 1
),

graded_questions as (
    select
        collection,
        panel_questions.task_class,
        panel_questions.panel,
        question_id,
        questions.is_choice,
        questions.gold
    from {{ ref('int_panel_questions') }} as panel_questions
    inner join {{ ref('questions') }} as questions using (collection, question_id)
    where panel_questions.status = 'graded'
),

gold_counts as (
    select
        {{ panel }},
        gold,
        count(*) as n_questions
    from (select {{ panel }}, unnest(list_distinct(gold)) as gold from graded_questions)
    group by all
),

commonest_golds as (
    select
        {{ panel }},
        max(n_questions) as n_commonest_gold
    from gold_counts
    group by all
),

-- For Fleiss' κ, a refusal or an unreadable answer is an option of its own that agrees with nothing.
option_counts as (
    select
        collection,
        cells.task_class,
        cells.panel,
        cells.answer_key,
        count(*) as n_cells,
        sum(cells.n_mates_label_free) as n_agreements
    from {{ ref('int_panel_cells') }} as cells
    inner join {{ ref('questions') }} as questions using (collection, question_id)
    where questions.is_choice and cells.status = 'graded'
    group by all
),

agreement as (
    select
        {{ panel }},
        sum(n_agreements) / sum(n_cells) as mean_mates,
        sum(if(answer_key is null, 0, n_cells * n_cells)) / pow(sum(n_cells), 2) as by_chance
    from option_counts
    group by all
)

select
    {{ panel }},
    panels.n_members,
    coalesce(by_votes.n_questions, 0) as n_questions,
    coalesce(by_votes.n_majority_correct, 0) as n_majority_correct,
    {{ rate_columns('majority_accuracy', 'by_votes.n_majority_correct', 'by_votes.n_questions', suffix='') }},
    best_members.model as best_member,
    best_members.accuracy as best_member_accuracy,
    best_members.tiebreaker_accuracy as ties_to_best_accuracy,
    best_members.n_majority_only,
    best_members.n_member_only as n_best_member_only,
    commonest_golds.n_commonest_gold / by_votes.n_questions as commonest_gold_accuracy,
    (agreement.mean_mates / (panels.n_members - 1) - agreement.by_chance) / nullif(1 - agreement.by_chance, 0)
        as fleiss_kappa,
    coalesce(by_votes.n_unresolved, 0) as n_unresolved,
    coalesce(by_votes.n_unlabelled, 0) as n_unlabelled,
    by_votes.unlabelled_error_rate,
    by_votes.labelled_mix,
    by_votes.unlabelled_mix
from panels
left join by_votes using ({{ panel }})
left join best_members using ({{ panel }})
left join commonest_golds using ({{ panel }})
left join agreement using ({{ panel }})
