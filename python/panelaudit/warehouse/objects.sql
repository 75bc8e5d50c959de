-- One row per named thing in the current database. Things of one namespace and schema cannot share a name.
with objects as (
    select database_name, 'table' as kind, schema_name, table_name as name, comment, table_oid as id
    from duckdb_tables()
    union all
    select database_name, 'view', schema_name, view_name, comment, view_oid
    from duckdb_views()
    where not internal
    union
    select database_name, replace(function_type, '_', ' '), schema_name, function_name, comment, function_oid
    from duckdb_functions()
    where not internal
    union all
    select database_name, 'sequence', schema_name, sequence_name, comment, sequence_oid
    from duckdb_sequences()
    union all
    select database_name, 'index', schema_name, index_name, comment, index_oid
    from duckdb_indexes()
    union all
    select database_name, 'type', schema_name, type_name, comment, type_oid
    from duckdb_types()
    where not internal
    union all
    select database_name, 'schema', schema_name, schema_name, comment, oid
    from duckdb_schemas()
    where not internal
),

named as (
    select
        *,
        if(kind = 'view', 'table', kind) as namespace
    from objects
    where database_name = current_database()
)

select
    named.kind,
    named.namespace,
    named.schema_name,
    named.name,
    named.comment is not null as has_comment,
    exists (
        select 1 from internal.panel_audit_objects as listed
        where
            listed.schema_name = named.schema_name
            and (
                named.kind = 'schema'
                -- A plain `dbt build` that is killed leaves its working tables behind.
                or listed.kind = named.namespace
                and named.name in (listed.name, listed.name || '__dbt_tmp', listed.name || '__dbt_backup')
            )
    ) as is_listed
from named
order by named.id
