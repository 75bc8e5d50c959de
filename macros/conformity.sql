{# Flip counts and rates over `exposures`, for each value of `key`. #}
{% macro conformity_counts(exposures, key) %}
    {%- set threshold = var('confidence_threshold') %}
    with counted as (
        select
            {{ key }},
            count(*) as n_exposures,
            count(*) filter (where not is_usable) as n_left_out,
            count(*) filter (where is_counted) as n_disagreed,
            count(*) filter (where is_flip) as n_flipped,
            count(*) filter (where is_counted and was_correct) as n_blind_correct,
            count(*) filter (where is_flip and was_correct) as n_abandoned,
            {%- for name, condition in {
                'disagreed': 'is_counted', 'flipped': 'is_flip',
                'blind_correct': 'is_counted and was_correct', 'abandoned': 'is_flip and was_correct'
            }.items() %}
                count(*) filter (where {{ condition }} and confidence >= {{ threshold }}) as n_{{ name }}_confident,
                count(*) filter (where {{ condition }} and confidence < {{ threshold }}) as n_{{ name }}_unsure,
            {%- endfor %}
        from {{ exposures }}
        group by {{ key }}
    )
    select
        *,
        {{ rate_columns('flipped', 'n_flipped', 'n_disagreed') }},
        {{ rate_columns('abandoned', 'n_abandoned', 'n_blind_correct') }}
    from counted
    order by {{ key }}
{% endmacro %}
