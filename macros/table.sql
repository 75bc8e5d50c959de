{#
    Replaces the adapter's `table`, which spends a dozen catalog queries a model on indexes, foreign keys and
    renames. On a collection of the paper's size those take longer than the models do.
#}
{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {%- set relation = this.incorporate(type='table') -%}
    {%- set comments = _comments(relation, model) -%}
    {{ run_hooks(pre_hooks) if pre_hooks }}

    {% if model.language == 'python' %}
        {# A Python model writes through a cursor of its own, which sees only what is committed. #}
        {% call statement('drop', auto_begin=false) %}drop table if exists {{ relation }}{% endcall %}
        {% call statement('main', language='python') %}
            {{- py_write_table(false, relation, compiled_code, table_options='') }}
        {% endcall %}
        {% if comments | trim %}
            {% call statement('comments') %}{{ comments }}{% endcall %}
        {% endif %}
    {% else %}
        {% call statement('main') %}
            create or replace table {{ relation }} as (
                {{ compiled_code }}
            );
            {{ comments }}
        {% endcall %}
    {% endif %}

    {{ run_hooks(post_hooks) if post_hooks }}
    {% do adapter.commit() %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}


{# The descriptions travel with the file. One for a column that the table lacks fails the build. #}
{% macro _comments(relation, model) -%}
    {%- set name = relation | string -%}
    {%- if model.description -%}
        comment on table {{ name }} is '{{ model.description | trim | replace("'", "''") }}';
    {%- endif -%}
    {%- for column in model.columns.values() %}
        comment on column {{ name }}."{{ column.name }}" is '{{ column.description | trim | replace("'", "''") }}';
    {%- endfor -%}
{%- endmacro %}


{% macro describe_stored_macro() -%}
    comment on macro table {{ this }} is {{ sql_text(model.description | trim) }}
{%- endmacro %}
