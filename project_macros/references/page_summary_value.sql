{% macro page_summary_value(cell, kind, page, is_plain='false') -%}
    {%- set count = '\\s*(\\d{1,18}(\\.0+)?|"\\d{1,18}"|null)\\s*' -%}
    {%- set entry = '\\s*"([^"\\\\]|\\\\.)*"\\s*:' ~ count -%}
    {%- if kind == 'text' -%}
        nullif(trim({{ cell }}), '')
    {%- elif kind == 'name or number' -%}
        nullif(trim(case when {{ cell }} like '%.0' then left({{ cell }}, length({{ cell }}) - 2) else {{ cell }} end), '')
    {%- else -%}
    coalesce(
        {% if kind == 'count' -%}
        {%- set expected = 'a whole number from 0 up' -%}
        case when {{ is_plain }} then try_cast({{ cell }} as bigint) else {{ spelled_count(cell) }} end
        {%- elif kind == 'fraction' -%}
        {%- set expected = 'a number from 0 up' -%}
        case when {{ matches_whole(cell, ' *(\\d+([.,]\\d*)?|\\.\\d+)([eE][-+]?\\d\\d?)? *') }} then replace({{ cell }}, ',', '.')::double end
        {%- elif kind == 'time' -%}
        {%- set expected = 'a date written like 2024-05-01' -%}
        {{ utc_timestamp(cell) }}
        {%- elif kind == 'map' -%}
        {%- set expected = 'a JSON object from distinct names to whole numbers' -%}
        {{ typed_json(
            "case when " ~ cell ~ " in ('{}', '[]') then '{}' when "
            ~ matches_whole(cell, '\\s*\\{(' ~ entry ~ '(,' ~ entry ~ ')*|\\s*)\\}\\s*') ~ " then " ~ cell ~ " end",
            'integer by name'
        ) }}
        {%- elif kind == 'list' -%}
        {%- set expected = 'a JSON list of whole numbers' -%}
        {{ typed_json(
            "case when " ~ matches_whole(cell, '\\s*\\[(' ~ count ~ '(,' ~ count ~ ')*|\\s*)\\]\\s*') ~ " then " ~ cell ~ " end",
            ['integer']
        ) }}
        {%- else %}{% do exceptions.raise_compiler_error(kind ~ " is no kind of field: use count, fraction, text, time, map or list.") %}
        {%- endif %},
        case
            when lower(trim({{ cell }})) not in ('', 'null', 'na', 'n/a', 'nan', 'none') then {{ refuse(
                page ~ " || ' has the " ~ cell.split('.')[-1] ~ " ' || left(" ~ cell ~ ", 80) || ', which is not " ~ expected ~ "'"
            ) }}
        end
    )
    {%- endif -%}
{%- endmacro %}


{% macro are_digits(cells) -%}
    {{ matches_whole(spelled('concat(', spark="concat_ws('', ") ~ cells | join(', ') ~ ')', '\\d*') }}
{%- endmacro %}


{% macro spelled_count(cell) -%}
    {#- 12.0 and 1,234 are clear. 1.000 could be either, and 1.2E+09 has lost its digits. -#}
    {%- set digits = extracted(
        cell, '^[\\s\\pZ]*\\+?(\\d+|[1-9]\\d{0,2}(?:[,\'’\\pZ]\\d{3})+)(?:[.,]00?)?[\\s\\pZ]*$'
    ) -%}
    try_cast({{ without(digits, '\\D') }} as bigint)
{%- endmacro %}


{% macro wiki_in_name(path) -%}
    coalesce(
        nullif({{ extracted(path, '(?i)(?:^|/)(\\w+)-[\\d-]{8,10}-page-summary[^/]*$') }}, ''),
        nullif({{ extracted(path, '(?i)(?:^|/)(\\w*wik\\w*?)[-_]\\d{4}-?\\d\\d-?\\d\\d[^/]*$') }}, '')
    )
{%- endmacro %}
