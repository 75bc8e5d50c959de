{#
    Each of our materializations runs one macro of statements.sql. The commands' runner calls the same macros.
    The adapter's `table` spends a dozen catalog queries a model on indexes, foreign keys and renames.
    On a collection of the paper's size those take longer than the models do.
#}
{% materialization panel_audit_table, adapter='duckdb' %}
    {%- if not is_own(model) -%}
        {{ return(materialization_table_duckdb()) }}
    {%- endif -%}
    {%- set relation = this.incorporate(type='table') -%}
    {{ run_hooks(pre_hooks) if pre_hooks }}
    {% call statement('main') %}{{ panel_audit_table_sql(relation, compiled_code, model) }}{% endcall %}
    {{ run_hooks(post_hooks) if post_hooks }}
    {% do adapter.commit() %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}


{% materialization panel_audit_functions, adapter='duckdb' %}
    {% call statement('main') %}{{ panel_audit_functions_sql(this, compiled_code, model) }}{% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': []}) }}
{% endmaterialization %}


{% materialization panel_audit_table_macro, adapter='duckdb' %}
    {% call statement('main') %}{{ panel_audit_table_macro_sql(this, compiled_code, model) }}{% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': []}) }}
{% endmaterialization %}
