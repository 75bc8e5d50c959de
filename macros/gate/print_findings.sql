{# Shows why the gate failed, at the end of the run that built it. #}
{% macro print_findings(results, most=30) %}
    {%- for result in results if result.node.name == 'data_issues' and result.status == 'success' -%}
        {%- set findings = run_query(
            "select concat_ws(', ', collection || '/' || file, 'line ' || line) || ': ' || message || ' [' || rule || ']',"
            ~ " count(*) over () from " ~ result.node.relation_name ~ " limit " ~ most
        ).rows -%}
        {%- if findings -%}
            {%- set total = findings[0][1] | int -%}
            {%- do log('The gate found ' ~ total ~ ' fault(s). No result table was changed.', info=true) -%}
            {%- for row in findings -%}
                {%- do log('  ' ~ row[0], info=true) -%}
            {%- endfor -%}
            {%- if total > most -%}
                {%- do log('  The other ' ~ (total - most) ~ ' are in the table data_issues.', info=true) -%}
            {%- endif -%}
        {%- endif -%}
    {%- endfor -%}
{% endmacro %}
