{% macro page_summary_value(name, kind) -%}
    {%- set cell = 'cells.' ~ name -%}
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
        case when has_plain_counts then try_cast({{ cell }} as bigint) else {{ tideline.spelled_count(cell) }} end
        {%- elif kind == 'time' -%}
        {%- set expected = 'a date written like 2024-05-01' -%}
        {{ tideline.utc_timestamp(cell) }}
        {%- elif kind == 'map' -%}
        {%- set expected = 'a JSON object from distinct names to whole numbers' -%}
        {{ tideline.typed_json(
            "case when " ~ cell ~ " in ('{}', '[]') then '{}' when "
            ~ tideline.matches_whole(cell, '\\s*\\{(' ~ entry ~ '(,' ~ entry ~ ')*|\\s*)\\}\\s*') ~ " then " ~ cell ~ " end",
            'integer by name'
        ) }}
        {%- elif kind == 'list' -%}
        {%- set expected = 'a JSON list of whole numbers' -%}
        {{ tideline.typed_json(
            "case when " ~ tideline.matches_whole(cell, '\\s*\\[(' ~ count ~ '(,' ~ count ~ ')*|\\s*)\\]\\s*')
            ~ " then " ~ cell ~ " end",
            ['integer']
        ) }}
        {%- endif %},
        case
            when lower(trim({{ cell }})) not in ('', 'null', 'na', 'n/a', 'nan', 'none')
                then {{ tideline.refuse_page("'has the " ~ name ~ " ' || left(" ~ cell ~ ", 80) || ', which is not " ~ expected ~ "'") }}
        end
    )
    {%- endif -%}
{%- endmacro %}


{% macro has_plain_counts() -%}
    {%- set counts = tideline.page_summary_fields().items() | selectattr(1, 'eq', 'count') | map('first') -%}
    {#- One test for the whole row spares nearly every row the slower test of each cell. -#}
    {%- set opening = tideline.spelled('concat(', spark="concat_ws('', ") -%}
    {{ tideline.matches_whole(opening ~ counts | join(', ') ~ ')', '\\d*') }}
{%- endmacro %}


{% macro spelled_count(cell) -%}
    {#- 12.0 and 1,234 are clear. 1.000 could be either, and 1.2E+09 has lost its digits. -#}
    {%- set digits = tideline.extracted(
        cell, '^[\\s\\pZ]*\\+?(\\d+|[1-9]\\d{0,2}(?:[,\'’\\pZ]\\d{3})+)(?:[.,]00?)?[\\s\\pZ]*$'
    ) -%}
    try_cast({{ tideline.without(digits, '\\D') }} as bigint)
{%- endmacro %}


{% macro refuse_page(problem) -%}
    {{ tideline.fail(
        "'page_summaries/' || source_file || ': page ' || left(coalesce(cells.page_id, cells.page_title, '?'), 80)"
        ~ " || ' ' || " ~ problem ~ " || '. Nothing was loaded. Correct the file or remove it, then run dbt build.'"
    ) }}
{%- endmacro %}
