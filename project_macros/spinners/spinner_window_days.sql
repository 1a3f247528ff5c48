{% macro spinner_window_days() %}
    {%- set days = var('spinner_window_days') | string -%}
    {%- if not days.isdigit() or not 1 <= days | int <= 1000000 -%}
        {%- do exceptions.raise_compiler_error(
            "spinner_window_days is " ~ days ~ ". Set it to a whole number from 1 to 1000000."
        ) -%}
    {%- endif -%}
    {{ return(days | int) }}
{% endmacro %}
