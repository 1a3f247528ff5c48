{% macro diff_version(snapshot_date, content) -%}
    coalesce(lag({{ content }}) over (order by {{ snapshot_date }}), '') || '>' || {{ content }}
{%- endmacro %}
