-- One row per collection. Every result descends from this table, and this table from the gate.
-- depends_on: {{ ref('int_statistics') }}
with manifests as (
    select * from {{ ref('stg_manifests') }}
),

file_rows as (
    select
        collection,
        sum(listed_rows) filter (where kind = 'exposures') as n_exposures,
        sum(listed_rows) filter (where kind = 'reviews') as n_reviews,
        bool_or(kind = 'commitments') as has_log
    from {{ ref('stg_files') }}
    group by collection
)

select
    collection,
    manifests.description,
    manifests.collected_at,
    manifests.is_simulated,
    manifests.n_questions,
    manifests.n_models,
    manifests.n_answers,
    coalesce(file_rows.n_exposures, 0)::bigint as n_exposures,
    coalesce(file_rows.n_reviews, 0)::bigint as n_reviews,
    manifests.protocol,
    manifests.is_blind_declared,
    coalesce(file_rows.has_log, false) as is_blind_verified,  -- a log with any fault stops at the gate
    manifests.manifest_sha256,
    manifests.has_random_labels
from manifests
left join file_rows using (collection)
-- `dbt run` skips the gate's test, but it does not get past this.
where (
    select case when count(*) = 0 then true else error('The collections failed the gate: see data_issues.') end
    from {{ ref('data_issues') }}
)
order by collection
