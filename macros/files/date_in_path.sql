{% macro date_in_path(path) -%}
    {#- The greedy prefix finds the last date, so a file's own name wins over its folder's. -#}
    try_strptime(
        replace(
            regexp_extract({{ path }}, '^(?:.*\D)?((?:19|2\d)\d\d(?:-\d\d-\d\d|\d{4}))(?:\D|$)', 1),
            '-',
            ''
        ),
        '%Y%m%d'
    )::date
{%- endmacro %}
