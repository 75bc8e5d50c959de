-- One row per slice of the questions at or above the threshold: whether the audit's rule would take it out.
with above as (
    select
        max_error,
        stratum,
        layer,
        outcome,
        group_id,
        answer,
        category,
        system,
        is_stratum_seen,
        true as is_certified,
        count(*) as n
    from items
    inner join chosen on score >= threshold
    group by all
)

select
    slice_kind,
    slice,
    is_taken_out
from ({{ doubtful_slices('above', 'max_error', 'max_error') }})
where slice_kind != 'all'
order by slice_kind, slice
