{#
    Thirds of the confidence and tenths of the sheet are too coarse for labels that end within a part, or that lie at
    the top of each category. This finds such stretches.

    One row per `row` and question in a run of labelled questions, or of unlabelled ones, that is too long for chance:
    the `facet` in whose order it runs. `items` has `stratum`, `status`, `group_id`, `confidence` and `position`.
    A group counts once. Each order is tested at a level of about 0.001, shared among its runs.
#}
{% macro unlikely_runs(items, row, is_labelled) %}
    with rated as (
        select
            {{ row }}, question_id, group_id, confidence, position,
            (status != 'unlabelled') = {{ is_labelled }} as is_alike,
            avg(is_alike::integer) over (partition by {{ row }}, hash(stratum)) as chance
        from {{ items }}
        where confidence is not null or position is not null
    ),
    ordered as (
        select *, unnest(['confidence', 'position']) as facet, unnest([confidence::double, position]) as value
        from rated
        where chance > 0 and chance < 1
    ),
    -- A running count with a filter would take DuckDB a time that grows with the square of the rows.
    runs as (
        select
            {{ row }}, question_id, group_id, chance, facet,
            sum((not is_alike)::integer) over (partition by {{ row }}, facet order by value) as run
        from ordered
        where value is not null
        qualify bool_and(is_alike) over (partition by {{ row }}, facet order by value range current row)
    ),
    choices as (
        select {{ row }}, facet, run, -ln(max(chance)) as surprise
        from runs
        group by {{ row }}, facet, run, group_id, case when group_id is null then question_id end
    ),
    -- Every run has at least one member, so the most surprising member is not counted as evidence.
    unlikely as (
        select {{ row }}, facet, run from choices
        group by {{ row }}, facet, run
        qualify fsum(surprise) - max(surprise) > ln(1000 * count(*) over (partition by {{ row }}, facet))
    )
    select {{ row }}, question_id, max(facet) as facet
    from runs
    semi join unlikely using ({{ row }}, facet, run)
    group by all
{% endmacro %}
