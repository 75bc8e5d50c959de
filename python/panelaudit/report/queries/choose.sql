-- Chooses what the report holds. Each task class gets its turn, so that a large one cannot crowd out the others.
create or replace temp macro clipped(words, most) as left(words, most) || if(length(words) > most, '…', '');

create or replace temp table wanted_panels as
select distinct collection, task_class, panel, pool
from panel_members
where
    (len($collections::varchar[]) = 0 or list_contains($collections::varchar[], collection))
    and (len($task_classes::varchar[]) = 0 or list_contains($task_classes::varchar[], task_class))
    and (len($panels::varchar[]) = 0 or list_has_any($panels::varchar[], [panel, pool]));

create or replace temp table wanted_tasks as
select
    collection,
    task_class,
    -- In a history, each week takes the place of those before it that have the same task class.
    coalesce(
        try_cast(collections.collected_at as timestamptz)
        < max(try_cast(collections.collected_at as timestamptz)) over (partition by task_class),
        false
    ) as is_superseded,
    row_number() over (
        order by
            try_cast(collections.collected_at as timestamptz) desc nulls last,
            collection,
            count(*) desc,
            task_class
    ) as task_place,
    bool_or(questions.is_choice) as is_choice,
    count(*) as n_questions,
    count(*) filter (where not questions.is_ranked and not questions.is_left_out) as n_unranked,
    count(*) filter (where questions.is_left_out) as n_left_out,
    count(*) filter (where questions.is_regraded) as n_regraded,
    count(questions.category) as n_with_category,
    count(*) filter (where not questions.is_left_out and {{ waits_for_label() }}) as n_to_label,
    count(*) filter (where questions.is_disputed) as n_disputed,
    any_value(questions.options) filter (where questions.has_fixed_options) as options,
    max(questions.n_options) as n_options,
    min(questions.scale) as scale,
    min(questions.tolerance) as tolerance
from questions
inner join collections using (collection)
where
    (len($collections::varchar[]) = 0 or list_contains($collections::varchar[], collection))
    and (len($task_classes::varchar[]) = 0 or list_contains($task_classes::varchar[], task_class))
    and (len($panels::varchar[]) = 0 or (collection, task_class) in (select (collection, task_class) from wanted_panels))
group by collection, task_class, collections.collected_at;

create or replace temp table shown_tasks as
select
    wanted_tasks.*,
    coalesce({{ direction_of('good_label', 'scale') }}, 0) as direction
from wanted_tasks
left join task_summary using (collection, task_class)
where task_place <= $max_tasks;

-- A panel is listed with all its verdicts or not at all: one left out might be the exception that matters.
create or replace temp table listed_panels as
with ranked as (
    select
        collection,
        task_class,
        panel,
        task_place,
        is_superseded,
        count(*) as n_verdicts,
        row_number() over (
            partition by collection, task_class
            order by
                (collection, task_class, panel) not in (select (collection, task_class, panel) from task_summary),
                min(error_bound) filter (where slice_kind = 'all' and votes = n_members and band = 1) nulls last, panel
        ) as place
    from wanted_panels
    inner join shown_tasks using (collection, task_class)
    left join agreement_verdict using (collection, task_class, panel)
    group by collection, task_class, panel, task_place, is_superseded
)

select * from ranked
qualify place = 1 or (
    count(*) over (order by is_superseded, place, task_place) <= $max_panels
    and sum(n_verdicts) over (order by is_superseded, place, task_place) <= $max_verdicts
);

create or replace temp table detailed_panels as
with pools as (
    select
        collection,
        task_class,
        pool as panel,
        task_place,
        row_number() over (partition by collection, task_class order by pool) as place
    from wanted_panels
    inner join shown_tasks using (collection, task_class)
    where pool is not null and (len($panels::varchar[]) = 0 or list_contains($panels::varchar[], pool))
    group by collection, task_class, pool, task_place
),

candidates as (
    select collection, task_class, panel, task_place, place, false as is_pool from listed_panels
    union all
    select *, true as is_pool from pools
)

select
    *,
    -- The latest collections get their room first. Beyond it, every task class keeps its leading panel.
    row_number() over (order by is_superseded, place, is_pool, task_place) <= $max_detailed
    or (place = 1 and not is_pool) as is_detailed
from candidates
inner join (select collection, task_class, is_superseded from shown_tasks) using (collection, task_class);

-- Where not all models fit in the heatmap, the members of the panels shown in detail come first.
create or replace temp table matrix_models as
with members as (
    select collection, task_class, model, min(place) as place
    from panel_members
    inner join detailed_panels using (collection, task_class, panel)
    where is_detailed
    group by all
),

tiers as (
    select collection, model, value as tier from model_labels
    where label = 'tier'
)

select
    collection,
    task_class,
    model,
    tiers.tier,
    model_summary.accuracy,
    count(*) over (partition by collection, task_class) as n_total
from model_summary
inner join shown_tasks using (collection, task_class)
left join members using (collection, task_class, model)
left join tiers using (collection, model)
where model_summary.n_graded > 0
qualify
    row_number() over (partition by collection, task_class order by members.place nulls last, accuracy desc, model)
    <= $max_matrix_side / sqrt(greatest(1, (select count(*) from shown_tasks) / $max_full_matrices))
