-- Refers to nothing else, so that dbt skips every model downstream when it fails.
select * from {{ ref('data_issues') }}
