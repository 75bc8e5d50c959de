{#
    Counts the questions of each stratum that show each pattern of counts, which is all that the ladder and its
    bootstrap need. In a pool, a question's pattern is the sum of its patterns in the pool's panels.
#}
{% macro lift_patterns(ranked, groups) %}
    {%- set stratum = 'collection, task_class, reported_as, is_pool, ranking, quintile' %}
    {%- set counts = ['n_members', 'n_correct'] %}
    {%- for coding in codings() %}
        {%- do counts.extend(['n_replicated_' ~ coding, 'k_replicated_' ~ coding]) %}
    {%- endfor %}
    with stratified as not materialized (
        {{ stratified(ranked, groups, pooled=true) }}
    ),
    by_question as (
        select {{ stratum }}, has_two_correct, score as score_min, score as score_max, {{ counts | join(', ') }}
        from stratified
        where not is_pool
        union all
        select
            {{ stratum }}, has_two_correct, min(score), max(score),
            {%- for count in counts %}sum({{ count }})::integer, {% endfor %}
        from stratified
        where is_pool
        group by {{ stratum }}, question_id, has_two_correct
    ),
    all_codings as (
        select
            {{ stratum }}, {{ counts | join(', ') }}, count(*) as n_questions,
            bool_or(has_two_correct) as has_two_correct, min(score_min) as score_min, max(score_max) as score_max
        from by_question
        group by all
    )
    {%- for coding in codings() %}
        select
            collection, task_class, reported_as as panel, is_pool, '{{ coding }}' as coding, ranking, quintile,
            n_replicated_{{ coding }} as n_replicated,
            k_replicated_{{ coding }} as k_replicated,
            n_members - n_replicated_{{ coding }} as n_unreplicated,
            n_correct - k_replicated_{{ coding }} as k_unreplicated,
            sum(n_questions)::bigint as n_questions,
            bool_or(has_two_correct) as has_two_correct, min(score_min) as score_min, max(score_max) as score_max
        from all_codings
        group by all
        {{ 'union all' if not loop.last }}
    {%- endfor %}
{% endmacro %}


{# The ladder without its bootstrap: five rows for each ranking, empty quintiles included, and one for 'pooled'. #}
{% macro lift_counts(patterns, groups) %}
    {%- set row = 'collection, task_class, panel, is_pool, coding, ranking, quintile' %}
    with strata as (
        select collection, task_class, reported_as as panel, is_pool, ranking, unnest([1, 2, 3, 4, 5]) as quintile
        from {{ groups }}
        union
        select collection, task_class, reported_as, is_pool, 'pooled', 0
        from {{ groups }}
    ),
    counted as (
        select
            {{ row }},
            coalesce(sum(n_questions), 0)::bigint as n_questions,
            {%- for count in ['n_replicated', 'k_replicated', 'n_unreplicated', 'k_unreplicated'] %}
                coalesce(sum(patterns.{{ count }} * patterns.n_questions), 0)::bigint as {{ count }},
            {%- endfor %}
            coalesce(sum(n_questions) filter (where patterns.n_replicated > 0), 0)::bigint as n_replicated_questions,
            {%- for side in ['replicated', 'unreplicated'] %}
                {%- for a, b in ['kk', 'kn', 'nn'] %}
                    sum(patterns.{{ a }}_{{ side }} * patterns.{{ b }}_{{ side }} * patterns.n_questions) as {{ a ~ b }}_{{ side }},
                {%- endfor %}
            {%- endfor %}
            {%- for a, b in ['kk', 'kn', 'nk', 'nn'] %}
                sum(patterns.{{ a }}_replicated * patterns.{{ b }}_unreplicated * patterns.n_questions) as {{ a ~ b }}_across,
            {%- endfor %}
            coding != 'label_free' and not coalesce(bool_or(has_two_correct), true) as zero_is_forced,
            min(score_min) as score_min,
            max(score_max) as score_max
        from strata
        cross join (select unnest({{ codings() }}) as coding)
        left join {{ patterns }} as patterns using ({{ row }})
        group by {{ row }}
    ),
    rates as (
        select
            *,
            k_replicated / nullif(n_replicated, 0) as p_replicated,
            k_unreplicated / nullif(n_unreplicated, 0) as p_unreplicated,
            p_replicated * n_replicated_questions as k_clustered
        from counted
    ),
    intervals as (
        {{ _lift_score_interval('rates') }}
    )
    select
        {{ row }},
        n_questions,
        n_replicated + n_unreplicated as n_answers,
        n_replicated, k_replicated, n_unreplicated, k_unreplicated,
        p_replicated,
        wilson_low(k_replicated, n_replicated) as p_low,
        wilson_high(k_replicated, n_replicated) as p_high,
        p_unreplicated,
        wilson_low(k_unreplicated, n_unreplicated) as p_unreplicated_low,
        wilson_high(k_unreplicated, n_unreplicated) as p_unreplicated_high,
        p_replicated / nullif(p_unreplicated, 0) as lift,
        k_replicated > 0 and n_unreplicated > 0 and k_unreplicated = 0 as lift_is_infinite,
        n_replicated_questions,
        wilson_low(k_clustered, n_replicated_questions) as p_low_clustered,
        wilson_high(k_clustered, n_replicated_questions) as p_high_clustered,
        zero_is_forced,
        score_min,
        score_max,
        coalesce(
            score_min = score_max
            and (lag(score_max) over ladder >= score_min or lead(score_min) over ladder <= score_max),
            false
        ) as is_tied,
        lift_score_low,
        lift_score_high
    from intervals
    window ladder as (partition by collection, task_class, panel, coding, ranking order by quintile)
{% endmacro %}


{#
    Adds an interval for lift to `rates`. The MOVER method combines the Wilson intervals of the two rates.
    Answers to one question are correlated, so each rate gets an effective sample size from its variance between
    questions. A small stratum shows little of that variance, so its size is pulled toward the worst case, in which each
    question counts as one answer.
    `kn_replicated` and the columns like it are sums, over the questions, of the product of the two counts (k and n).
#}
{% macro _lift_score_interval(rates) %}
    with sized as (
        select
            *,
            {%- for side in ['replicated', 'unreplicated'] %}
                {%- set p, n = 'p_' ~ side, 'n_' ~ side %}
                kk_{{ side }} - 2 * {{ p }} * kn_{{ side }} + {{ p }} * {{ p }} * nn_{{ side }} as {{ side }}_spread,
                {{ n }} / greatest(1, ({{ side }}_spread + 10 * nn_{{ side }} / {{ n }}) / ({{ n }} * {{ p }} * (1 - {{ p }}) + 10))
                    as {{ side }}_size,
            {%- endfor %}
            kk_across - p_unreplicated * kn_across - p_replicated * nk_across + p_replicated * p_unreplicated * nn_across
                as shared_spread
        from {{ rates }}
    ),
    bounded as (
        select
            *,
            {%- for side in ['replicated', 'unreplicated'] %}
                wilson_low(p_{{ side }} * {{ side }}_size, {{ side }}_size) as {{ side }}_low,
                wilson_high(p_{{ side }} * {{ side }}_size, {{ side }}_size) as {{ side }}_high,
            {%- endfor %}
            -- Only a negative correlation is used, since it widens the interval. A positive one would narrow it, and
            -- may be luck.
            case
                when least(replicated_spread, unreplicated_spread) > 1e-9 and shared_spread < 0
                    then shared_spread / sqrt(replicated_spread * unreplicated_spread)
                else 0
            end as correlation
        from sized
    )
    select
        *,
        case when n_replicated > 0 and n_unreplicated > 0
            then internal.ratio_low(p_replicated, replicated_low, p_unreplicated, unreplicated_high, correlation)
        end as lift_score_low,
        case when n_replicated > 0 and n_unreplicated > 0
            then 1 / internal.ratio_low(p_unreplicated, unreplicated_low, p_replicated, replicated_high, correlation)
        end as lift_score_high
    from bounded
{% endmacro %}
