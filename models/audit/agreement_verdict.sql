-- One row per panel, number of votes, band and slice: its own counts, with the estimate and the verdict of its band.
{% set panel = 'collection, task_class, panel' %}
{% set band = panel ~ ', band, slice_kind, slice' %}

with first_golds as (
    select * from {{ ref('int_error_estimates') }}
    where reading = 'first_gold' and scope = 'all'
),

verdicts as (
    select * from {{ ref('int_label_budgets') }}
)

select
    {{ panel }},
    bands.n_members,
    votes,
    slice_kind,
    nullif(slice, '') as slice,
    counts.n_questions,
    counts.n_wrong,
    verdicts.standing.rate as error_rate,
    verdicts.standing.low as error_low,
    verdicts.standing.high as error_high,
    1 - 0.05 / coalesce(verdicts.standing.n_slices, 1) as confidence_level,
    counts.n_unlabelled,
    counts.n_unresolved,
    verdicts.verdict,
    verdicts.labels_needed,
    reasons.reason,
    verdicts.doubt,
    bands.votes_from,
    bands.votes_to,
    verdicts.standing.effective_size,
    coalesce(verdicts.standing.unseen_rate, 1) as unseen_rate,
    first_golds.rate as first_error_rate,
    first_golds.low as first_error_low,
    first_golds.high as first_error_high,
    verdicts.error_bound,
    verdicts.is_taken_out,
    counts.n_disputed,
    band,
    bands.confidence_from,
    bands.confidence_to,
    {{ has_answer('bands') }} and verdicts.is_cleared as is_accepted,
    case
        when verdicts.is_taken_out then 'send'
        when is_accepted and not verdicts.is_band_certified then 'accept'
    end as exception
from {{ ref('int_vote_counts') }} as counts
inner join {{ ref('int_vote_bands') }} as bands using ({{ panel }}, votes, band)
inner join verdicts using ({{ band }})
inner join {{ ref('int_band_reasons') }} as reasons using ({{ band }})
left join first_golds using ({{ band }})
order by {{ panel }}, votes desc, band asc, slice_kind asc, slice asc
