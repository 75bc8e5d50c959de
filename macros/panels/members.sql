{#
    The macros in this folder take relations, so that the models and the stored macros `lift` and `consensus`
    share one definition of each step.
#}

{# panels (collection, panel, model, pool) in each task class that all the members answered. #}
{% macro members_by_task(panels, summaries) %}
    select collection, summaries.task_class, panel, model, pool, n_members
    from (select *, count(*) over (partition by collection, panel) as n_members from {{ panels }}) as panels
    inner join {{ summaries }} as summaries using (collection, model)
    qualify count(*) over (partition by collection, summaries.task_class, panel) = n_members
{% endmacro %}


{# The one panel that a stored macro's argument `models` names. #}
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
    -- In a union, the check runs even where nothing was found.
    select * from found
    union all by name
    select null::varchar as collection from checked where has_failed
{% endmacro %}


{# The rows of `members` whose panels have two or more. A measure of agreement says nothing of a lone judge. #}
{% macro with_mates(members) -%}
    (select * from {{ members }} where n_members > 1)
{%- endmacro %}


{# Each panel of two or more under its own name, and again under its pool's: `reported_as`. #}
{% macro panel_groups(members) %}
    select distinct collection, task_class, panel, panel as reported_as, false as is_pool from {{ with_mates(members) }}
    union all
    select distinct collection, task_class, panel, pool, true from {{ with_mates(members) }} where pool is not null
{% endmacro %}
