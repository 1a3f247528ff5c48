{% macro refuse(problem, advice="'Correct the file or remove it, then run dbt build.'") -%}
    {#- concat_ws passes over a null, where || would make the message null and DuckDB not fail. -#}
    {{ tideline.fail("concat_ws('', " ~ problem ~ ", '. Nothing was loaded. ', " ~ advice ~ ")") }}
{%- endmacro %}
