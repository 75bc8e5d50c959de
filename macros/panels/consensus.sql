{#
    Counts unanimous errors for each panel or pool of `groups`, within each slice of the questions.
    `slice` is an expression over `questions`. A question for which it is null is in no slice.
#}
{% macro consensus_counts(cells, panel_questions, questions, groups, slice, threshold=none) %}
    {%- set panel_slice = 'collection, task_class, panel, slice' %}
    with sliced as (
        select collection, question_id, is_choice, n_options, {{ slice }} as slice
        from {{ questions }} as questions
        where slice is not null
    ),
    member_misses as (
        select {{ panel_slice }}, model, avg((not is_correct)::integer) as miss_rate
        from {{ cells }}
        inner join sliced using (collection, question_id)
        where status = 'graded' and is_choice
        group by all
    ),
    all_miss as (
        select {{ panel_slice }}, product(miss_rate order by miss_rate) as all_miss_rate
        from member_misses
        group by all
    ),
    outcomes as (
        select
            {{ panel_slice }}, question_id, is_choice, is_unanimous, min_confidence,
            {{ is_unanimously_wrong('asked') }} as is_wrong,
            {{ is_confidently_wrong('asked', threshold) }} as is_confident_wrong,
            is_unanimous_upper and n_correct = 0 as is_wrong_upper,
            -- Independent members who all miss still have to pick the same wrong option.
            all_miss_rate * pow(n_options - 1, 1 - n_members) as chance
        from {{ panel_questions }} as asked
        inner join sliced using (collection, question_id)
        left join all_miss using ({{ panel_slice }})
        where status = 'graded'
    ),
    counted as (
        select
            collection, task_class, reported_as as panel, is_pool, slice,
            count(*) as n_questions,
            count(distinct question_id) as n_distinct_questions,
            count(*) filter (where is_unanimous) as n_unanimous,
            count(*) filter (where is_wrong) as n_unanimous_wrong,
            count(min_confidence) as n_with_confidence,
            case when n_with_confidence > 0 then count(*) filter (where is_confident_wrong) end as n_confident_wrong,
            case when not bool_or(is_choice) then count(*) filter (where is_wrong_upper) end as n_unanimous_wrong_upper,
            internal.stable(favg(chance)) as expected_rate
        from outcomes
        inner join {{ groups }} as groups using (collection, task_class, panel)
        group by collection, task_class, reported_as, is_pool, slice
    )
    select
        * exclude (expected_rate),
        {{ _consensus_rate('unanimous', 'n_unanimous', 'n_questions') }},
        {{ _consensus_rate('unanimous_wrong', 'n_unanimous_wrong', 'n_questions') }},
        {{ _consensus_rate('confident_wrong', 'n_confident_wrong', 'n_with_confidence') }},
        {{ _consensus_rate('wrong_when_unanimous', 'n_unanimous_wrong', 'n_unanimous') }},
        n_unanimous_wrong_upper / n_questions as unanimous_wrong_upper_rate,
        expected_rate,
        unanimous_wrong_rate / nullif(expected_rate, 0) as excess
    from counted
{% endmacro %}


{# A pool sees one question through several panels, so its intervals count each question once. #}
{% macro _consensus_rate(name, k, n) -%}
    {%- set weight = ' * (n_distinct_questions / n_questions)' -%}
    {{ k }} / nullif({{ n }}, 0) as {{ name }}_rate,
    wilson_low({{ k ~ weight }}, {{ n ~ weight }}) as {{ name }}_low,
    wilson_high({{ k ~ weight }}, {{ n ~ weight }}) as {{ name }}_high
{%- endmacro %}


{# One row per panel of `members`, even if no question has a graded answer from all its members. #}
{% macro consensus_by_panel(members, cells, panel_questions, questions, threshold=none) %}
    with panels as (
        select * from ({{ panel_groups(members) }}) where not is_pool
    ),
    counts as (
        {{ consensus_counts(cells, panel_questions, questions, 'panels', "'all'", threshold) }}
    )
    select * exclude (reported_as, is_pool, slice, n_distinct_questions) replace (
        {%- for count in ['n_questions', 'n_unanimous', 'n_unanimous_wrong', 'n_with_confidence'] %}
            coalesce({{ count }}, 0) as {{ count }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
    from panels
    left join counts using (collection, task_class, panel, is_pool)
    order by collection, task_class, panel
{% endmacro %}


{% macro is_unanimously_wrong(panel_question) -%}
    ({{ panel_question }}.is_unanimous and {{ panel_question }}.n_correct = 0)
{%- endmacro %}


{% macro is_confidently_wrong(panel_question, threshold=none) -%}
    ({{ is_unanimously_wrong(panel_question) }}
        and coalesce({{ panel_question }}.min_confidence >= {{ threshold or var('confidence_threshold') }}, false))
{%- endmacro %}
