{% macro ip_feed_lines(days) -%}
select snapshot_date, part, line, {{ line_hash('line') }} as line_hash
from (
    select null::date as snapshot_date, null::integer as part, null::string as line where false
    {%- for day in days if day.files %}
    {%- for file in day.files %}
    union all
    select '{{ day.snapshot_date }}'::date, {{ loop.index }}, line from {{ read_lines(file) }}
    {%- endfor %}
    {%- endfor %}
)
where not {{ matches_whole('line', '\\s*') }}
{%- endmacro %}
