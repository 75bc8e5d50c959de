-- One row per model and label that models.csv gives it.
with cells as (
    select
        collection,
        model,
        unnest(map_keys(cells)) as label,
        unnest(map_values(cells)) as value
    from {{ ref('stg_csv_rows') }}
    where kind = 'models' and collection in (select collection from {{ ref('collections') }})
)

select * from cells
where label != 'model'
order by collection, model, label
