{% macro diff_version(snapshot_date, content) -%}
    concat(lag({{ content }}) over (order by {{ snapshot_date }}), '>', {{ content }})
{%- endmacro %}
