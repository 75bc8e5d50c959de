{# These macros are steps of int_accept_rule that `acceptance` and the router also use. #}

{# The largest share of accepted answers that may be wrong. #}
{% macro allowed_error() -%}
    (1 - {{ var('min_precision') }})::double
{%- endmacro %}


{# Repeats each row of `items` for every kind of slice in `kinds` that it is in. For the kind `all`, `slice` is ''. #}
{% macro by_slice(items, kinds) %}
    select * from (
        select
            *,
            unnest({{ kinds }}) as slice_kind,
            unnest([{% for kind in kinds %}{{ "''" if kind == 'all' else kind }}, {% endfor %}]) as slice
        from {{ items }}
    )
    where slice is not null
{% endmacro %}


{# Looks up `column` in each slice that an item belongs to, and adds it as `of_all`, `of_answer` and so on. #}
{% macro with_own_slices(items, slices, key, kinds, column) %}
    select
        items.*,
        {%- for kind in kinds %}
            {{ kind }}_slices.{{ column }} as of_{{ kind }},
        {%- endfor %}
    from {{ items }} as items
    {%- for kind in kinds %}
        left join (
            select {{ key }}, {{ column }}, {{ 'slice as ' ~ kind if kind != 'all' }} from {{ slices }}
            where slice_kind = '{{ kind }}'
        ) as {{ kind }}_slices using ({{ key }}{{ ', ' ~ kind if kind != 'all' }})
    {%- endfor %}
{% endmacro %}


{#
    Adds `certified_bound` to `items`: the error bound of the certificate for the item's band, or failing that for its
    answer, or failing that for its category.
#}
{% macro with_certificates(items, verdicts, band) %}
    {%- set certificates = "(select * from " ~ verdicts ~ " where verdict = 'certify')" %}
    select
        * exclude (of_all, of_answer, of_category),
        coalesce(of_all, of_answer, of_category) as certified_bound
    from ({{ with_own_slices(items, certificates, band, ['all', 'answer', 'category'], 'error_bound') }})
{% endmacro %}


{#
    One row per `key` and slice that has a certified item: whether it `is_taken_out`, and the evidence for that.
    `items` are the estimator's cells with `answer`, `category`, `system`, `is_certified` and `is_stratum_seen`.
    The row of the kind `all` is about what is certified once the answers are taken out.
#}
{% macro doubtful_slices(items, key, limit) %}
    {%- set slice = key ~ ', slice_kind, slice' %}
    with by_answer as ({{ by_slice(items, ['answer']) }}),
    answers as (
        select *, is_doubtful or n_labels < {{ fewest_labels_of_an_answer() }} as is_taken_out
        from ({{ _judged_slices('by_answer', slice, limit) }})
    ),
    still_accepted as (
        select * from {{ items }}
        anti join (select {{ key }}, slice as answer from answers where is_taken_out) using ({{ key }}, answer)
        where is_certified
    ),
    by_others as ({{ by_slice('still_accepted', ['all', 'category', 'system']) }})
    select * from answers
    union all by name
    select *, slice_kind != 'all' and (is_doubtful or is_unseen) as is_taken_out
    from ({{ _judged_slices('by_others', slice, limit) }})
{% endmacro %}


{# One standard error is enough for doubt, since a slice that is taken out by mistake only goes to a person. #}
{% macro _judged_slices(sliced, slice, limit) %}
    select * from (
        select
            {{ slice }},
            max(n_labels) as n_labels,
            max(seen_rate) filter (where scope = 'all') as rate,
            max(seen_rate) filter (where scope = 'unlabelled') as unlabelled_rate,
            max(seen_rate) as worst_rate,
            coalesce(max(wilson_low(seen_rate * variance_size, variance_size, 1)) > {{ limit }}, false) as is_doubtful
        from ({{ estimated_twice(sliced, slice) }})
        group by {{ slice }}
    )
    inner join (
        select {{ slice }}, not bool_or(is_stratum_seen) as is_unseen
        from {{ sliced }}
        group by all
        having bool_or(is_certified)
    ) using ({{ slice }})
{% endmacro %}


{# Whether a row's `doubt` is one that more labels may end. #}
{% macro is_short_of_labels(doubt) -%}
    {{ doubt }} in (
        'no_labels', 'unseen', 'one_label', 'too_few_labels', 'too_few_questions', 'too_few_groups', 'too_near'
    )
{%- endmacro %}


{#
    How many groups must have labels, for a row of `estimated`. It is null where the row has no groups.
    A few flawless groups do not rule out that others are wholly wrong, so a limit below 10% needs more than 30.
#}
{% macro groups_needed(limit) -%}
    case
        when n_groups is not null
            then greatest({{ fewest_groups() }}, least(n_groups, greatest(30, ceil(3 / {{ limit }} - 1e-9))))
    end
{%- endmacro %}


{#
    The lowest bound that a row of `estimated` may have, given how its labels are spread over groups.
    It is the largest of three floors:
    - While some group has no label, 3 divided by the number of labelled groups (the rule of three).
    - Where most labels lie in a few groups, 2 divided by the number of those groups.
    - The share of the questions in a large group that has hardly any labels, since it may be wholly wrong.
      This applies only where `is_of_all`: among the last few unlabelled questions, any group looks large.
#}
{% macro least_bound_of_groups(is_of_all='true') -%}
    least(1, greatest(
        0,
        case when n_labelled_groups < n_groups then 3 / n_labelled_groups end,
        2 * crowding,
        case when {{ is_of_all }} then neglected_rate end
    ))
{%- endmacro %}
