-- One row per panel or pool, ranking and quintile: what the ladder's interval does not allow for.
{% set ladder = 'collection, task_class, reported_as, ranking' %}
{% set step = ladder ~ ', quintile' %}

with rankings as (
    select * from {{ ref('int_panel_rankings') }}
    where ranking != 'population'
),

-- The ladder leaves out a question with an unresolved answer, though its members may agree on it wrongly. If no model
-- outside the panel was graded on such a question, it may belong in any quintile.
unresolved as (
    select
        * replace (
            'graded' as status,
            unnest(if(leave_panel_out_quintile is null, [1, 2, 3, 4, 5], [leave_panel_out_quintile]))
                as leave_panel_out_quintile
        )
    from {{ ref('int_panel_questions') }}
    where status = 'unresolved' and n_replicated_label_free > k_replicated_label_free
),

unresolved_counts as (
    select
        {{ step }},
        count(distinct question_id) as n_unresolved
    from ({{ stratified('unresolved', 'rankings') }})
    group by all
),

grouped as (
    select
        asked.*,
        questions.group_id
    from {{ ref('int_panel_questions') }} as asked
    inner join {{ ref('questions') }} as questions using (collection, question_id)
    where
        asked.n_replicated_protocol > 0 and (collection, asked.task_class) in (
            select (collection, task_class) from {{ ref('questions') }}
            where group_id is not null
        )
),

grouped_questions as (
    select
        {{ step }},
        group_id,
        0 as stratum,
        'own' as layer,
        bool_or(k_replicated_protocol < n_replicated_protocol)::integer as outcome,
        1 as n
    from ({{ stratified('grouped', 'rankings') }})
    group by {{ step }}, group_id, question_id
),

weighted_cells as ({{ weighted('grouped_questions', step) }}),

estimates as ({{ estimated('weighted_cells', step) }}),

sizes as ({{ with_interval('estimates', '0.025::double') }}),

-- A partial review of the golds took these cases of wrong agreement away. They may belong in any quintile.
corrected as (
    select
        {{ ladder }},
        count(distinct question_id) as n_corrected
    from {{ ref('int_first_votes') }}
    inner join rankings using (collection, task_class, panel)
    inner join {{ ref('int_gold_reviews') }} using (collection, task_class)
    where gold_review != 'whole' and n_replicated_protocol > k_replicated_protocol
    group by all
),

-- The members agree on these questions, but people left them in dispute. They too may belong in any quintile.
disputed as (
    select
        {{ ladder }},
        count(distinct question_id) as n_disputed
    from {{ ref('int_panel_labels') }}
    inner join rankings using (collection, task_class, panel)
    where status = 'disputed' and has_answer
    group by all
),

scorecard as (
    select * rename (judge as panel) from {{ ref('int_judge_figures') }}
    where is_panel
),

ladders as (
    select
        {{ ladder }},
        unnest([1, 2, 3, 4, 5]) as quintile,
        bool_or(len(mix.labels_differ_in) > 0) as is_unlike_rest,
        bool_or(leniency.votes_from >= 2) as is_lenient,
        bool_or(not scorecard.follows_gold) as is_uncorrelated,
        -- These stand for many more among the unreviewed golds, and the ladder counts each once.
        max(reviews.n_found_at_random) filter (where reviews.gold_review = 'sampled') as n_found_at_random
    from rankings
    left join {{ ref('int_gold_reviews') }} as reviews using (collection, task_class)
    left join {{ ref('int_label_mix') }} as mix using (collection, task_class, panel)
    left join {{ ref('int_leniency') }} as leniency using (collection, task_class, panel)
    left join scorecard using (collection, task_class, panel)
    group by {{ ladder }}
)

select
    collection,
    task_class,
    reported_as as panel,
    ranking,
    quintile,
    ladders.is_unlike_rest,
    ladders.is_lenient,
    ladders.is_uncorrelated,
    disputed.n_disputed,
    ladders.n_found_at_random,
    corrected.n_corrected,
    unresolved_counts.n_unresolved,
    sizes.n_labelled_groups,
    sizes.effective_size as grouped_size
from ladders
left join corrected using ({{ ladder }})
left join disputed using ({{ ladder }})
left join unresolved_counts using ({{ step }})
left join sizes using ({{ step }})
