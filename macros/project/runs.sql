{#
    dbt changes the warehouse in place, and can rebuild any selection of models. These hooks keep the provenance true: a
    run of only some of our models may not change the variables, and it removes the recorded method hash.
#}
{% macro begin_run() %}
    {%- set variables = checked_variables() -%}
    {%- if execute -%}
        {{ record_own_objects() }}
        {%- set own = own_nodes() -%}
        {%- set chosen = own | selectattr('unique_id', 'in', selected_resources) | list -%}
        {%- if chosen and flags.WHICH in ('build', 'run', 'retry') -%}
            {%- do refuse_namesakes() -%}
            {%- set keeps_variables = chosen | length < own | length and _check_partial_run(variables) %}
            create or replace table internal.panel_audit_unfinished as select {{ keeps_variables }} as keeps_variables;
        {%- endif -%}
    {%- endif -%}
{% endmacro %}


{# Stops a partial run whose variables differ from those on record. Returns whether any are on record. #}
{% macro _check_partial_run(variables) %}
    {%- set tables = _built_tables() -%}
    {%- if 'int_build_facts' in tables
        and run_query("from internal.int_build_facts where kind = 'warehouse' and name = 'is_merged'").rows -%}
        {%- do exceptions.raise_compiler_error(
            'This warehouse was put together from several builds, so dbt cannot rebuild a part of it. '
            ~ 'Use `panel-audit build`, or select only models of your own.'
        ) -%}
    {%- endif -%}
    {%- set recorded = run_query(
        "select distinct name, value from " ~ tables.build_info ~ " where kind = 'variable'"
    ).rows if 'build_info' in tables else [] -%}
    {%- for name, value in recorded if fromjson(value) != variables.get(name) -%}
        {%- do exceptions.raise_compiler_error(
            'This warehouse was built with ' ~ name ~ ' = ' ~ value ~ ', and this run would rebuild only a part of it with '
            ~ tojson(variables.get(name)) ~ '. Build all of panel_audit, or give the same variables.'
        ) -%}
    {%- endfor -%}
    {{ return(recorded | length > 0) }}
{% endmacro %}


{% macro end_run(results) %}
    {%- if execute -%}
        {%- set own = own_nodes() -%}
        {%- set done = results | selectattr('status', 'eq', 'success') | map(attribute='node.unique_id') | list -%}
        {%- set built = own | selectattr('unique_id', 'in', done) | list -%}
        {%- if built | length == own | length -%}
            drop table if exists internal.panel_audit_unfinished
        {%- elif built | rejectattr('fqn.1', 'in', ('functions', 'staging')) | rejectattr('name', 'eq', 'data_issues') | list -%}
            {{ _withdraw_provenance() }}
        {%- endif -%}
    {%- endif -%}
{% endmacro %}


{% macro _withdraw_provenance() %}
    {%- set tables = _built_tables() -%}
    {%- set keeps_variables = '(select keeps_variables from internal.panel_audit_unfinished)' -%}
    {%- for name in ('int_build_facts', 'build_info') if name in tables %}
        delete from {{ tables[name] }} where not (kind = 'variable' and {{ keeps_variables }});
    {%- endfor %}
    {%- if 'collection_builds' in tables %}
        {%- do log('Only a part of panel_audit was rebuilt, so build_info names no method until all of it is.', info=true) %}
        update {{ tables.collection_builds }}
        set built_at = null, method = null, is_outdated = true, versions = null,
            variables = case when {{ keeps_variables }} then variables end;
    {%- endif %}
{% endmacro %}


{# Those of our tables that exist, by name. #}
{% macro _built_tables() %}
    {%- set present = run_query(
        "select schema_name || '.' || table_name from duckdb_tables() where database_name = current_database()"
    ).columns[0].values() -%}
    {%- set tables = {} -%}
    {%- for node in own_nodes() if node.schema ~ '.' ~ node.alias in present -%}
        {%- do tables.update({node.name: node.relation_name}) -%}
    {%- endfor -%}
    {{ return(tables) }}
{% endmacro %}
