-- One row per published figure and each of the task class's own figures of that kind; one with no value if it has none.
with ladder as (
    select
        *,
        case
            when coding = 'protocol' and ranking = 'population' then ''
            when coding = 'protocol' and ranking = 'leave_panel_out' then 'leave_panel_out_'
            when coding = 'label_free' and ranking = 'population' then 'label_free_'
        end as variant
    from {{ ref('lift_ladder') }}
),

tasks as (
    select distinct
        collection,
        task_class,
        if(is_choice, 'choice', 'open') as form
    from {{ ref('questions') }}
),

tiers as (
    select * from {{ ref('model_labels') }}
    where label = 'tier'
),

seats as (
    select
        collection,
        members.task_class,
        labels.value as tier,
        unnest([members.panel, members.pool]) as panel
    from {{ ref('panel_members') }} as members
    left join tiers as labels using (collection, model)
),

-- A panel or pool has a tier where all its members do.
panel_tiers as (
    select
        collection,
        task_class,
        panel,
        case when count(tier) = count(*) and min(tier) = max(tier) then min(tier) end as tier
    from seats
    group by all
),

scopes as (
    select
        *,
        if(scope = 'pairwise', 'all', scope) as tier,
        -- The paper's means are on the questions that all models share. Past 50 models there is no such scope.
        scope = min(scope) filter (where scope in ('all', 'pairwise')) over (partition by collection, task_class)
            as has_means
    from {{ ref('error_correlation_summary') }}
),

tier_means as (
    select
        collection,
        task_class,
        pairs.tier_a as tier,
        round(avg(pairs.phi), 10) as phi_mean
    from {{ ref('int_pair_correlations') }} as pairs
    inner join scopes using (collection, task_class, scope)
    where scopes.has_means and pairs.tier_a = pairs.tier_b
    group by all
),

own as (
    select
        collection,
        task_class,
        panel as subject,
        panel_tiers.tier,
        unnest([
            (variant || 'precision_q' || quintile, p_replicated, p_low, p_high),
            (variant || 'lift_q' || quintile, lift, lift_low, lift_high)
        ]) as found
    from ladder
    inner join panel_tiers using (collection, task_class, panel)
    union all
    select
        collection,
        task_class,
        panel,
        panel_tiers.tier,
        unnest(if(
            tasks.form = 'choice',
            [
                ('choice_unanimous_error', unanimous_wrong_rate, unanimous_wrong_low, unanimous_wrong_high),
                ('choice_confident_error', confident_wrong_rate, confident_wrong_low, confident_wrong_high),
                ('choice_expected_error', consensus.expected_rate, null, null)
            ],
            [(
                'open_unanimous_error',
                coalesce(confident_wrong_rate, unanimous_wrong_rate),
                coalesce(confident_wrong_low, unanimous_wrong_low),
                coalesce(confident_wrong_high, unanimous_wrong_high)
            )]
        )) as found
    from {{ ref('consensus_error') }} as consensus
    inner join tasks using (collection, task_class)
    inner join panel_tiers using (collection, task_class, panel)
    union all
    select
        collection,
        task_class,
        scope,
        tier,
        unnest([('phi_min', phi_min, null, null), ('phi_max', phi_max, null, null)]) as found
    from scopes
    union all
    select
        collection,
        task_class,
        scope,
        tier,
        unnest([
            ('phi_mean', phi_mean, null, null), ('phi_mean_between_tiers', phi_mean_between_tiers, null, null)
        ]) as found
    from scopes
    where has_means
    union all
    select
        collection,
        task_class,
        tier as subject,
        tier,
        ('phi_mean_within_tier', phi_mean, null, null) as found
    from tier_means
    union all
    select
        collection,
        task_class,
        scope,
        scope as tier,
        unnest([
            ('bloc_difference', difference, difference_low, difference_high), ('bloc_p_value', p_value, null, null)
        ]) as found
    from {{ ref('label_effect') }}
    where label = 'bloc' and metric = 'phi'
    union all
    select
        collection,
        task_class,
        null as subject,
        null as tier,
        unnest([
            (arm || '_flip_rate', flipped_rate, flipped_low, flipped_high),
            (arm || '_abandoned_rate', abandoned_rate, abandoned_low, abandoned_high)
        ]) as found
    from {{ ref('conformity_summary') }}
    union all
    select
        collection,
        task_class,
        null as subject,
        null as tier,
        ('direct_reverse_p_value', p_exact, null, null) as found
    from {{ ref('conformity_test') }}
    where excluded_model is null
),

named as (
    select
        collection,
        task_class,
        subject,
        lower(tier) as tier,
        found[1] as figure,
        found[2]::double as value,
        found[3]::double as value_low,
        found[4]::double as value_high
    from own
),

published as (
    select * rename (figure as paper_figure) from {{ ref('paper_figures') }}
),

figures as (
    select * from {{ ref('paper_figures') }}
    where is_general
)

select
    collection,
    task_class,
    figure,
    figures.meaning,
    named.subject,
    named.value,
    named.value_low,
    named.value_high,
    paper.paper_value,
    paper.paper_low,
    paper.paper_high,
    paper.paper_counts,
    paper.paper_subject
from tasks
cross join figures
left join named using (collection, task_class, figure)
-- One of the paper's two tiers never stands beside the other.
left join published as paper
    on
        figure = paper.paper_figure
        and (named.tier = paper.tier or (paper.is_general and coalesce(named.tier not in ('frontier', 'local'), true)))
qualify row_number() over (partition by collection, task_class, figure, named.subject order by paper.is_general) = 1
order by collection, task_class, figure, named.subject
