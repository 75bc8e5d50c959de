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
        list(n_questions order by votes, band) as labelled_mix,
        list(n_unlabelled order by votes, band) as unlabelled_mix
    from {{ ref('int_vote_counts') }}
    where slice_kind = 'all'
    group by all
),

estimates as (
    select * from {{ ref('int_error_estimates') }}
    where slice_kind = 'panel' and reading = 'graded' and scope = 'all'
),

unlabelled as (
    select * from {{ ref('int_error_estimates') }}
    where slice_kind = 'panel' and reading = 'standing' and scope = 'unlabelled'
),

stretches as (
    select
        {{ panel }},
        flatten(list(distinct [stratum.outside_runs, stratum.gap])) as facets
    from {{ ref('int_label_cells') }}
    group by all
),

-- Among equally accurate members, the name decides only where every figure is the same.
best_members as (
    select * from {{ ref('int_member_accuracy') }}
    qualify row_number() over (
        partition by {{ panel }}
        order by
            accuracy desc, effective_member_only desc, n_member_only desc, n_majority_only asc,
            tiebreaker_accuracy desc, model asc
    ) = 1
),

judges as (
    select
        collection,
        task_class,
        judge as model,
        beats_constant,
        hardly_varies
    from {{ ref('int_judge_figures') }}
    where not is_panel
),

-- For Fleiss' κ, an answer without a key, such as a refusal, agrees with nothing, not even by chance.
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
    1 - estimates.rate as majority_accuracy,
    1 - estimates.high as majority_accuracy_low,
    1 - estimates.low as majority_accuracy_high,
    best_members.model as best_member,
    best_members.accuracy as best_member_accuracy,
    best_members.tiebreaker_accuracy as ties_to_best_accuracy,
    best_members.n_majority_only,
    best_members.n_member_only as n_best_member_only,
    commonest_golds.accuracy as commonest_gold_accuracy,
    (agreement.mean_mates / nullif(panels.n_members - 1, 0) - agreement.by_chance)
    / nullif(1 - agreement.by_chance, 0) as fleiss_kappa,
    coalesce(by_votes.n_unresolved, 0) as n_unresolved,
    coalesce(by_votes.n_unlabelled, 0) as n_unlabelled,
    unlabelled.rate as unlabelled_error_rate,
    estimates.unseen_rate,
    list_sort(list_distinct(coalesce(list_concat(mix.labels_differ_in, stretches.facets), []))) as labels_differ_in,
    reviews.gold_review,
    judges.beats_constant as best_member_beats_constant,
    judges.hardly_varies as best_member_hardly_varies,
    best_members.effective_majority_only,
    best_members.effective_member_only,
    by_votes.labelled_mix,
    by_votes.unlabelled_mix
from panels
left join by_votes using ({{ panel }})
left join best_members using ({{ panel }})
left join judges using (collection, task_class, model)
left join estimates using ({{ panel }})
left join stretches using ({{ panel }})
left join unlabelled using ({{ panel }})
left join {{ ref('int_commonest_gold') }} as commonest_golds using ({{ panel }})
left join {{ ref('int_label_mix') }} as mix using ({{ panel }})
left join {{ ref('int_gold_reviews') }} as reviews using (collection, task_class)
left join agreement using ({{ panel }})
