{% macro keep_snapshots() %}
    {%- set count = var('keep_snapshots') -%}
    {%- if execute and not (count | string).isdigit() or count | int < 1 -%}
        {%- do exceptions.raise_compiler_error(
            "keep_snapshots must be a whole number of days, at least 1, not " ~ count ~ "."
        ) -%}
    {%- endif -%}
    {{- return(count | int) -}}
{% endmacro %}
