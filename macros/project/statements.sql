{# The statements that store a model, one macro for each of our materializations. #}
{% macro panel_audit_table_sql(relation, query, model) %}
    create or replace table {{ relation }} as (
        {{ query }}
    );
    {{ _contract(relation, model) if model.config.contract.enforced }}
    {{ _comments(relation, model) }}
{% endmacro %}


{# The model is a script of `create or replace macro` statements. What it stores is listed as the project's own.
   The public ones are described under `functions` in the model's meta. #}
{% macro panel_audit_functions_sql(relation, script, model) %}
    {{ script }}
    {%- for usage, description in model.config.meta.get('functions', {}).items() %}
        comment on macro {{ usage.split('(')[0] }} is {{ sql_text(description) }};
    {%- endfor %}
    insert into internal.panel_audit_objects
    values
        {%- for schema, name in modules.re.findall('create or replace macro (?:(\\w+)\\.)?(\\w+)', script) %}
            ('macro', '{{ schema or "main" }}', '{{ name }}'),
        {%- endfor %}
    except
    select * from internal.panel_audit_objects
{% endmacro %}


{# The model is a query about the panel that the argument `models` names. #}
{% macro panel_audit_table_macro_sql(relation, query, model) %}
    create or replace macro {{ relation }}(models) as table (
        {{ query }}
    );
    comment on macro table {{ relation }} is {{ sql_text(model.description | trim) }}
{% endmacro %}


{# Fails, and so rolls the table back, unless it has just the columns and types of its YAML. #}
{% macro _contract(relation, model) -%}
    with
    built as (select column_name, column_type from (describe {{ relation }})),
    promised as (
        select column_name, column_type from (describe select
            {%- for column in model.columns.values() %} null::{{ column.data_type }} as "{{ column.name }}",{% endfor %}
        )
    )
    select error(format(
        'The contract of {{ model.name }} is broken: {} is {} in the table and {} in the YAML.',
        column_name, coalesce(built.column_type, 'missing'), coalesce(promised.column_type, 'missing')
    ))
    from built
    full outer join promised using (column_name)
    where built.column_type is distinct from promised.column_type;
{%- endmacro %}


{# Stores the descriptions as comments, so they travel with the file. Describing a missing column fails the build. #}
{% macro _comments(relation, model) -%}
    {%- set name = relation | string -%}
    {%- if model.description -%}
        comment on table {{ name }} is '{{ model.description | trim | replace("'", "''") }}';
    {%- endif -%}
    {%- for column in model.columns.values() %}
        comment on column {{ name }}."{{ column.name }}" is '{{ column.description | trim | replace("'", "''") }}';
    {%- endfor -%}
{%- endmacro %}
