-- One row per task class in which more labels may let more items be accepted: the row of int_accept_rule that promises
-- the most accepted items for each label, and how many labels it lacks.
{% set task = 'collection, task_class' %}
{% set band = task ~ ', panel, band' %}
{% set limit = allowed_error() %}

with answering_bands as (
    select * from {{ ref('int_vote_bands') }} as bands
    where {{ has_answer('bands') }}
),

verdicts as (
    select
        *,
        max(standing.n_labels) over (partition by {{ band }}) as n_band_labels,
        coalesce(standing.effective_size, 0) as size,
        coalesce(worst_rate, 0) as seen,
        -- With 95% confidence, the error is at least this.
        if(size > 0, wilson_low(seen * size, size, 1.645), 0) as best_rate
    from {{ ref('int_label_budgets') }}
    semi join {{ ref('int_leading_panels') }} using ({{ task }}, panel)
    semi join answering_bands using ({{ band }})
    where slice_kind in ('all', 'answer') and band <= coalesce(last_band, band)
),

judged as (
    select
        *,
        -- An error above four fifths of the limit would take thousands of labels, so such a row is given up.
        best_rate < 0.8 * {{ limit }} and coalesce(case
            when is_taken_out then not among_certified.is_doubtful
            -- A few unlucky labels can raise these two doubts, so they count only after a hundred.
            when doubt in ('lenient', 'uncorrelated') then n_band_labels < 100
            else {{ is_short_of_labels('doubt') }}
        end, false) as is_open
    from verdicts
),

-- A band as a whole gains nothing from its answers that are accepted already, or that would be taken out.
gains as (
    select
        *,
        sum(if(slice_kind = 'answer' and (is_cleared or not is_open), n_unlabelled, 0))
            over (partition by {{ band }}) as n_closed,
        n_unlabelled - if(slice_kind = 'all', n_closed, 0) as gain
    from judged
),

-- A rate from few labels is drawn towards half the limit, so that the estimate does not leap with each label.
sized as (
    select
        *,
        least((seen * size + 10 * {{ limit }}) / (size + 20), 0.8 * {{ limit }}) as planned_rate,
        -- Uneven weights and groups make a label count for less than one.
        if(size > 0, least(standing.n_labels / size, 3), 1) as labels_per_size,
        {% for name, rate in [('n_likely', 'planned_rate'), ('n_at_best', 'best_rate')] %}
            greatest(
                if(
                    passes or is_taken_out,
                    0, internal.growth_to_certify(seen, size, {{ rate }}, {{ limit }}, risk) * labels_per_size
                ),
                n_groups_lacking, n_to_dilute, 10
            ) as {{ name }},
        {% endfor %}
        n_unlabelled / n_left_to_label as share
    from gains
    where is_open and not is_cleared and gain > 0 and n_left_to_label > 0
)

select
    {{ band }},
    case when slice_kind = 'answer' then slice end as answer,
    -- Where every label is the same, it is the other verdicts that lack labels.
    coalesce(doubt, '') != 'one_label' as is_aimed,
    share,
    -- Labelling stops before it has taken half of the items that it could spare, so no more than that is needed.
    least(n_likely, greatest(gain / 2, 10)) as n_needed,
    -- A label is worth giving if, with luck, it spares a person at least one other item.
    2 * n_at_best <= gain as is_worth_it
from sized
qualify row_number() over (
    partition by {{ task }} order by is_worth_it desc, gain / n_likely desc, best_rate asc, band asc, slice asc
) = 1
