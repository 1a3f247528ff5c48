{# DuckDB's JSON reader takes 12345678901234567.89 for a float. So a number that a float may not
   hold goes through it as text, behind white space that marks it and that casts pass over. #}

{% macro with_long_numbers_quoted(line, all=false) -%}
    {%- if tideline.on_spark() %}{{ return(line) }}{% endif -%}
    {%- set long = '-?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?' if all else '-?(?:[\\d.]{16,}(?:[eE][-+]?\\d+)?|[\\d.]+[eE]-\\d{3,})' -%}
    if(
        regexp_matches({{ line }}, '{{ long }}'),
        replace(replace(replace(
            -- Strings are matched too, so that the digits in them are passed over.
            regexp_replace({{ line }}, '("(?:[^"\\]|\\.)*")|({{ long }})', '\1' || chr(1) || '\2' || chr(2), 'g'),
            chr(1) || chr(2), ''), chr(1), '"\t\r\t\n'), chr(2), '"'),
        {{ line }}
    )
{%- endmacro %}


{% macro with_long_numbers_unquoted(json) -%}
    regexp_replace({{ json }}, '"\\t\\r\\t\\n([-+.\deE]+)"', '\1', 'g')
{%- endmacro %}


{% macro as_spelled(value) -%}
    regexp_replace({{ tideline.with_long_numbers_unquoted(value) }}, '^\t\r\t\n', '')
{%- endmacro %}
