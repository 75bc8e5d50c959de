-- One row per comparison, side and question. Shared questions are held against themselves, new ones against
-- the whole baseline. A group's questions move together. Past a thousand, they are drawn in equal blocks.
{% set max_units, max_without_labels = 1000, 20000 %}
{% set comparison = 'task_class, needs_labels, is_paired' %}

with figures as (
    select unnest([true, false]) as needs_labels
),

kinds as (
    select
        *,
        if(figures.needs_labels, is_shared, is_asked_again) as is_on_both_sides
    from {{ ref('int_drift_questions') }}
    cross join figures
    where is_compared or not needs_labels
),

compared as (
    select
        task_class,
        needs_labels,
        true as is_paired,
        side,
        question_id,
        source
    from kinds
    where is_on_both_sides
    union all
    select
        task_class,
        needs_labels,
        false as is_paired,
        side,
        question_id,
        source
    from kinds
    where side = 'baseline' or not is_on_both_sides
),

sources as (
    select
        {{ comparison }},
        side,
        count(distinct source) as n
    from compared
    group by all
),

sizes as (
    select
        {{ comparison }},
        -- More than ten times the other side adds next to no power, and would make the blocks coarse.
        least(max(n), greatest({{ max_units }}, 10 * min(n)), if(needs_labels, null, {{ max_without_labels }}))
            as n_kept,
        ceil(n_kept / {{ max_units }})::integer as block_size
    from sources
    group by {{ comparison }}
    having count(*) = 2
),

numbered as (
    select
        *,
        dense_rank() over (partition by {{ comparison }}, side order by md5(source)) - 1 as place
    from compared
)

select
    {{ comparison }},
    side,
    question_id,
    place // block_size as unit
from numbered
inner join sizes using ({{ comparison }})
where place < n_kept
