{#
    A node is ours if one of our YAML files describes it. Its folder proves nothing, since a user's model may lie in
    any. The Python runner calls this macro too.
#}
{% macro is_own(node) %}
    {{ return('_panel_audit__' in (node.patch_path or '')) }}
{% endmacro %}


{% macro own_nodes(resource_types=('model',)) %}
    {%- set found = [] -%}
    {%- for node in graph.nodes.values()
        if node.resource_type in resource_types and is_own(node) and node.config.materialized != 'ephemeral' -%}
        {%- do found.append(node) -%}
    {%- endfor -%}
    {{ return(found) }}
{% endmacro %}


{# Returns this project's folder, which differs from the root project's when we are installed as a package. #}
{% macro project_folder() %}
    {{ return(graph.nodes['seed.panel_audit.rule_words'].root_path | string if execute else '') }}
{% endmacro %}


{# Lists what this project makes, before it makes it. The list marks a file as a panel-audit warehouse, and
   `panel-audit build` keeps whatever is not on it as the user's own. #}
{% macro record_own_objects() %}
    create schema if not exists internal;
    create table if not exists internal.panel_audit_objects (kind varchar, schema_name varchar, name varchar);
    insert into internal.panel_audit_objects
    values
        {%- for node in own_nodes(('model', 'seed')) if node.config.materialized != 'panel_audit_functions' %}
            (
                '{{ "table macro" if node.config.materialized == "panel_audit_table_macro" else "table" }}',
                '{{ node.schema }}',
                '{{ node.name }}'
            ),
        {%- endfor %}
        ('table', 'internal', 'panel_audit_objects'),
        ('table', 'internal', 'panel_audit_unfinished')
    except
    select * from internal.panel_audit_objects;
{% endmacro %}


{#
    Stops the run if the user has a model with the name of one of ours. `ref` prefers the root project's model, so ours
    would read the user's table.
#}
{% macro refuse_namesakes() %}
    {%- set own = own_nodes(('model', 'seed')) | map(attribute='name') | list -%}
    {%- for node in graph.nodes.values()
        if node.resource_type in ('model', 'seed') and node.package_name != 'panel_audit' and node.name in own -%}
        {%- do exceptions.raise_compiler_error(
            'panel_audit has a model named ' ~ node.name ~ ', and would read yours in its place. Rename '
            ~ node.original_file_path ~ '; `alias` can keep the name of its table.'
        ) -%}
    {%- endfor -%}
{% endmacro %}
