{# Only public tables go to `main`. Models named int_ go to `internal`. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or ('internal' if node.name.startswith('int_') else target.schema) }}
{%- endmacro %}


{# A macro stored in the warehouse must not name the database, which changes when the file is renamed. #}
{% macro public(name) -%}
    {%- set relation = ref(name) -%}
    "{{ relation.schema }}"."{{ relation.identifier }}"
{%- endmacro %}


{% macro sql_text(value) -%}
    '{{ value | replace("'", "''") }}'
{%- endmacro %}
