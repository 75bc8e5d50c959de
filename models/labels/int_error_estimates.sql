-- One row per panel, reading, band, slice and scope: the estimated error of the panel's answer.
-- A `reading` is one way of counting the labels. `standing` takes them as they are. `with_unresolved` and `first_gold`
-- are the alternatives against which a certificate is tested. `graded` leaves out the questions on which people tie, so
-- that the panel's overall error can be compared with its members'.
{% set panel = 'collection, task_class, panel' %}
{% set row = panel ~ ', reading, band, slice_kind, slice' %}

with labels as (
    select * from {{ ref('int_label_cells') }}
),

with_unresolved as (
    select * from labels
    where status = 'unresolved'
),

readings as (
    select
        *,
        'standing' as reading
    from labels
    where is_counted or status = 'disputed'
    union all
    select
        *,
        'with_unresolved' as reading
    from labels
    semi join with_unresolved using ({{ panel }})
    where is_counted or status in ('disputed', 'unresolved')
    union all
    select
        * replace (
            if(was_right is null and status = 'unlabelled', null, 'own') as layer,
            if(status = 'disputed', outcome, (not was_right)::int) as outcome
        ),
        'first_gold' as reading
    from labels
    where gold_review is not null and (was_right is not null or status in ('unlabelled', 'disputed'))
),

cells as (
    select * from ({{ by_slice('readings', ['all', 'answer', 'category', 'system']) }})
    union all by name
    select
        * replace (0 as band),
        unnest(['standing', if(is_counted, 'graded', null)]) as reading,
        'panel' as slice_kind,
        '' as slice
    from labels
    where is_counted or status = 'disputed'
),

estimates as (
    {{ estimated_twice('(select * from cells where reading is not null)', row) }}
),

-- The intervals of one kind of slice share the 5% risk. Otherwise one slice among many would be escalated by chance.
shared as (
    select
        *,
        greatest(1, count(distinct slice) filter (where n_labels > 0) over same_kind) as n_slices
    from estimates
    window same_kind as (partition by {{ panel }}, reading, slice_kind)
)

select * from ({{ with_interval('shared', '0.025::double / n_slices') }})
