-- One row per task class with a panel: the one that its decision and its systems' scores go by.
-- Named panels do not share the risk of a false certificate, so the labels must not choose among them: the first leads.
-- Automatic trios do share it, so the one that accepts the most may lead.
{% set task = 'collection, task_class' %}

with declared as (
    select
        collection,
        panel,
        min(line) as place
    from {{ ref('stg_csv_rows') }}
    where kind = 'panels'
    group by all
),

panels as (
    select
        {{ task }},
        panel,
        list_sort(list(model)) as members
    from {{ ref('panel_members') }}
    group by all
)

select
    acceptance.*,
    panels.members
from panels
inner join {{ ref('acceptance') }} as acceptance using ({{ task }}, panel)
left join declared using (collection, panel)
qualify row_number() over (
    partition by {{ task }} order by declared.place asc, acceptance.n_acceptable desc, panel asc
) = 1
