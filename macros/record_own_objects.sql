{# Lists what this project makes, before it makes it. The list marks a file as a panel-audit warehouse, and
   `panel-audit build` keeps whatever is not on it as the user's own. #}
{% macro record_own_objects() %}
    {%- if execute -%}
        create schema if not exists internal;
        create table if not exists internal.panel_audit_objects (kind varchar, schema_name varchar, name varchar);
        insert into internal.panel_audit_objects
        values
            {%- for node in graph.nodes.values() if node.resource_type in ('model', 'seed')
                and node.config.materialized not in ('functions', 'ephemeral') %}
                (
                    '{{ "table macro" if node.config.materialized == "table_function" else "table" }}',
                    '{{ node.schema }}',
                    '{{ node.alias }}'
                ),
            {%- endfor %}
            ('table', 'internal', 'panel_audit_objects')
        except
        select * from internal.panel_audit_objects
    {%- endif -%}
{% endmacro %}
