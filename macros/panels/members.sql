{#
    The macros in this folder take relations, so that the models and the stored macros `lift` and `consensus`
    share one definition of each step.
#}

{# Repeats each row of `panels` (collection, panel, model, pool) for every task class that all its members answered. #}
{% macro members_by_task(panels, summaries) %}
    select collection, summaries.task_class, panel, model, pool, n_members
    from (select *, count(*) over (partition by collection, panel) as n_members from {{ panels }}) as panels
    inner join {{ summaries }} as summaries using (collection, model)
    qualify count(*) over (partition by collection, summaries.task_class, panel) = n_members
{% endmacro %}


{# Returns the members of the panel that a stored macro's `models` argument names. #}
{% macro members_named(summaries) %}
    with named as (
        select distinct unnest(models::varchar[]) as model
    ),
    panels as (
        select collection, array_to_string(list_sort(list_distinct(models)), ' + ') as panel, model, null::varchar as pool
        from named
        cross join (select distinct collection from {{ summaries }})
    ),
    found as (
        {{ members_by_task('panels', summaries) }}
    ),
    checked as (
        select case
            when count(*) < 2 then error('A panel needs two or more different models.')
            when bool_or(model not in (select model from {{ summaries }})) then error(
                'No such model: ' || string_agg(model, ', ') filter (where model not in (select model from {{ summaries }}))
                || '. The table model_summary lists them.'
            )
            when not exists (select 1 from found) then error('These models share no task class.')
            else false
        end as has_failed
        from named
    )
    -- The union makes the check run even when `found` is empty.
    select * from found
    union all by name
    select null::varchar as collection from checked where has_failed
{% endmacro %}


{# Keeps the rows of `members` whose panel has two or more members, since a lone judge has nobody to agree with. #}
{% macro with_mates(members) -%}
    (select * from {{ members }} where n_members > 1)
{%- endmacro %}


{# Lists each panel of two or more members twice: `reported_as` is its own name, and then its pool's if it has one. #}
{% macro panel_groups(members) %}
    select distinct collection, task_class, panel, panel as reported_as, false as is_pool from {{ with_mates(members) }}
    union all
    select distinct collection, task_class, panel, pool, true from {{ with_mates(members) }} where pool is not null
{% endmacro %}
