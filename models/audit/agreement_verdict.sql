-- One row per panel, number of votes and slice: its own counts, with the estimate and the verdict of its band.
{% set panel = 'collection, task_class, panel' %}
{% set band = panel ~ ', votes_from, slice_kind, slice' %}

select
    {{ panel }},
    bands.n_members,
    votes,
    slice_kind,
    nullif(slice, '') as slice,
    counts.n_questions,
    counts.n_wrong,
    verdicts.rate as error_rate,
    verdicts.low as error_low,
    verdicts.high as error_high,
    1 - 0.05 / verdicts.n_slices as confidence_level,
    counts.n_unlabelled,
    counts.n_unresolved,
    verdicts.verdict,
    verdicts.labels_needed,
    reasons.reason,
    verdicts.doubt,
    votes_from,
    bands.votes_to,
    verdicts.effective_size,
    verdicts.unseen_rate,
    verdicts.first_rate as first_error_rate,
    verdicts.first_low as first_error_low,
    verdicts.first_high as first_error_high
from {{ ref('int_vote_counts') }} as counts
inner join {{ ref('int_vote_bands') }} as bands using ({{ panel }}, votes, votes_from)
inner join {{ ref('int_band_verdicts') }} as verdicts using ({{ band }})
inner join {{ ref('int_band_reasons') }} as reasons using ({{ band }})
order by {{ panel }}, votes desc, slice_kind asc, slice asc
