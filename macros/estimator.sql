{#
    These macros estimate a rate from labels that need not be a random sample. Every such estimate uses them, and
    docs/reference/methods.md has the method.
    Their input, `cells`, has the columns listed in `row`, which identify one estimate, and these:
    - `stratum` groups the questions by what is known of them without a label.
    - `layer` is null for a question without a gold. Otherwise it names a part of the stratum's golds, and the known
      outcomes in that part stand for all of it.
    - `outcome` runs from 0 to 1, and is null if it is not known.
    - `group_id` is null if each question is a group of its own.
    - `n` counts the questions that share all these values.
    `target` is a condition that picks the cells the estimate is about. Labels outside the target still inform it.
#}

{# Adds `weight`, the number of questions that one label stands for, and `is_seen`, whether the stratum has labels. #}
{% macro weighted(cells, row, target='true') %}
    with layers as (
        select
            {{ row }}, stratum as of_stratum, layer as of_layer,
            sum(n) as n_layer,
            sum(n) filter (where outcome is not null) as n_layer_labels,
            sum(if({{ target }}, n, 0)) as n_layer_target
        from {{ cells }}
        group by {{ row }}, stratum, layer
    ),
    layer_weights as (
        select
            {{ row }}, of_stratum, of_layer,
            coalesce(bool_and(n_layer_labels is not null) filter (where of_layer is not null) over same_stratum, false)
                as is_seen,
            sum(n_layer_target) over same_stratum / sum(n_layer) filter (where of_layer is not null) over same_stratum
            * n_layer / n_layer_labels as label_weight
        from layers
        window same_stratum as (partition by {{ row }}, of_stratum)
    )
    select own.*, found.is_seen, if(found.is_seen and own.outcome is not null, found.label_weight, 0) as weight
    from {{ cells }} as own
    inner join layer_weights as found
        on {{ _same_row(row) }} and own.stratum is not distinct from of_stratum and own.layer is not distinct from of_layer
{% endmacro %}


{# Joins a stratum's sums back to its cells. With many groups, that is much faster than a window over the cells. #}
{% macro _same_row(row) -%}
    {%- for column in row.split(',') | map('trim') -%}
        own.{{ column }} = found.{{ column }}{{ ' and ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{# One row per `row` of weighted cells: the rate in the strata that have labels, and what its interval needs. #}
{% macro estimated(weighted_cells, row, target='true') %}
    with counted as (
        select {{ row }}, stratum, group_id, is_seen, weight, outcome, n, if({{ target }}, n, 0) as n_target
        from {{ weighted_cells }}
        where {{ target }} or weight > 0
    ),
    strata as (
        select
            {{ row }}, stratum as of_stratum,
            fsum(n * weight * outcome) / sum(n_target) as stratum_rate,
            internal.stable(fsum(fsum(n * weight * outcome)) over same_row)
            / sum(sum(n_target) filter (where is_seen)) over same_row as seen_rate
        from counted
        group by {{ row }}, stratum
        window same_row as (partition by {{ row }})
    ),
    rated as (
        select
            own.*,
            found.seen_rate,
            case
                when is_seen
                    then sign(n_target) * (stratum_rate - seen_rate) + weight * (coalesce(outcome, 0) - stratum_rate)
            end as term
        from counted as own
        inner join strata as found on {{ _same_row(row) }} and own.stratum is not distinct from of_stratum
    ),
    groups as (
        select
            {{ row }}, seen_rate, group_id,
            sum(n) as n_items,
            sum(n_target) as n_all,
            sum(n_target) filter (where is_seen) as n_seen,
            sum(n) filter (where weight > 0) as n_labels,
            sum(n * weight) as group_weight,
            sum(n * weight * weight) as squared_weights,
            case when group_id is null then sum(n * term * term) else pow(sum(n * term), 2) end as squared_terms
        from rated
        group by {{ row }}, seen_rate, group_id
    )
    select
        {{ row }},
        seen_rate,
        sum(n_all)::bigint as n_all,
        coalesce(sum(groups.n_labels), 0)::bigint as n_labels,
        1 - coalesce(sum(n_seen), 0) / sum(groups.n_all) as unseen_rate,
        case when unseen_rate <= {{ most_unseen() }} then seen_rate end as rate,
        internal.stable(pow(sum(n_seen), 2) / fsum(squared_weights)) as kish_size,
        least(
            kish_size,
            internal.stable(nullif(seen_rate * (1 - seen_rate), 0) * pow(sum(n_seen), 2) / nullif(fsum(squared_terms), 0))
        ) as variance_size,
        case
            when count(group_id) > 0 then sum(if(group_id is null, groups.n_labels, sign(groups.n_labels)))
        end as n_labelled_groups,
        case when count(group_id) > 0 then sum(if(group_id is null, n_items, 1)) end as n_groups,
        -- This is about 1 / k where the labels lie in k whole groups, and near 0 where they are spread evenly.
        round(
            fsum(pow(greatest(group_weight - n_seen, 0), 2)) filter (where group_id is not null) / pow(sum(n_seen), 2), 10
        ) as crowding,
        -- A group is neglected if its labels weigh under a quarter of its size. This is the largest one's share.
        max(groups.n_all) filter (where group_id is not null and 4 * group_weight < n_seen - 1e-6) / sum(groups.n_all)
            as neglected_rate
    from groups
    group by {{ row }}, seen_rate
{% endmacro %}


{#
    Runs `estimated` twice for each `row`: with `scope` 'all' for all its questions, and with 'unlabelled' for those
    without a gold, if there are any. `cells` may hold several rows of one cell.
#}
{% macro estimated_twice(cells, row) %}
    {%- set target = "(scope = 'all' or layer is null)" %}
    -- Hashes stand for the names until the end, which halves the time where there are many groups.
    with keyed as not materialized (
        select *, hash({{ row }}) as row_key, hash(stratum) as stratum_key from {{ cells }}
    ),
    names as (
        select distinct {{ row }}, row_key, stratum_key, stratum from keyed
    ),
    merged as (
        select
            row_key, stratum_key as stratum, layer, outcome, if(group_id is null, null, hash(group_id)) as group_id,
            sum(n)::bigint as n
        from keyed
        group by all
    ),
    scoped as (
        select *, 'all' as scope from merged
        union all
        select *, 'unlabelled' as scope from merged
        where row_key in (select row_key from merged where layer is null)
    ),
    weights as ({{ weighted('scoped', 'row_key, scope', target) }}),
    unseen as (
        select row_key, scope, list_reverse_sort(list({'n_questions': n, 'stratum': stratum})) as unseen_strata
        from (
            select row_key, scope, stratum as stratum_key, sum(n)::bigint as n from weights
            where not is_seen
            group by all
        )
        inner join names using (row_key, stratum_key)
        group by all
    )
    select * exclude (row_key)
    from (select distinct {{ row }}, row_key from names)
    inner join ({{ estimated('weights', 'row_key, scope', target) }}) using (row_key)
    left join unseen using (row_key, scope)
{% endmacro %}


{# A row has no estimate if more than this share of its questions lies in strata without a label. #}
{% macro most_unseen() -%}
    (0.05 + 1e-12)
{%- endmacro %}


{# Adds `effective_size`, `low` and `high` to the estimates. `tail` is the chance of missing on each side. #}
{% macro with_interval(estimates, tail) %}
    with tails as (
        select *, {{ tail }} as tail, internal.z_quantile(tail) as z from {{ estimates }}
    ),
    sized as (
        select
            *,
            variance_size * internal.group_shrinkage(tail, z, n_labelled_groups) as effective_size
        from tails
    ),
    seen as (
        select
            *,
            case when effective_size = 0 then 0 else wilson_low(seen_rate * effective_size, effective_size, z) end
                as seen_low,
            case when effective_size = 0 then 1 else wilson_high(seen_rate * effective_size, effective_size, z) end
                as seen_high
        from sized
    )
    select *, (1 - unseen_rate) * seen_low as low, (1 - unseen_rate) * seen_high + unseen_rate as high
    from seen
{% endmacro %}
