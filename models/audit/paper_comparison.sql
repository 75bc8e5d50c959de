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

own as (
    select
        collection,
        task_class,
        panel as subject,
        unnest([
            (variant || 'precision_q' || quintile, p_replicated, p_low, p_high),
            (variant || 'lift_q' || quintile, lift, lift_low, lift_high)
        ]) as found
    from ladder
    union all
    select
        collection,
        task_class,
        consensus.panel,
        unnest([
            (
                tasks.form || '_unanimous_error',
                coalesce(confident_wrong_rate, unanimous_wrong_rate),
                coalesce(confident_wrong_low, unanimous_wrong_low),
                coalesce(confident_wrong_high, unanimous_wrong_high)
            ),
            (tasks.form || '_expected_error', consensus.expected_rate, null, null)
        ]) as found
    from {{ ref('consensus_error') }} as consensus
    inner join tasks using (collection, task_class)
    union all
    select
        collection,
        task_class,
        scope,
        unnest([('phi_min', phi_min, null, null), ('phi_max', phi_max, null, null)]) as found
    from {{ ref('error_correlation_summary') }}
    union all
    select
        collection,
        task_class,
        scope,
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
        ('direct_reverse_p_value', p_exact, null, null) as found
    from {{ ref('conformity_test') }}
    where excluded_model is null
),

named as (
    select
        collection,
        task_class,
        subject,
        found[1] as figure,
        found[2]::double as value,
        found[3]::double as value_low,
        found[4]::double as value_high
    from own
)

select
    collection,
    task_class,
    figure,
    paper.meaning,
    named.subject,
    named.value,
    named.value_low,
    named.value_high,
    paper.paper_value,
    paper.paper_low,
    paper.paper_high,
    paper.paper_counts
from tasks
cross join {{ ref('paper_figures') }} as paper
left join named using (collection, task_class, figure)
order by collection, task_class, figure, named.subject
