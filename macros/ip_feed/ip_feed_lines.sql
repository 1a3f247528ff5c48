{% macro ip_feed_lines(days) -%}
select snapshot_date, part, line, md5_number(line) as line_hash
from (
    select null::date as snapshot_date, null::integer as part, null::text as line where false
    {%- for day in days if day.files %}
    {%- for file in day.files %}
    union all
    select '{{ day.snapshot_date }}'::date, {{ loop.index }}, line from {{ read_lines(file.read_path) }}
    {%- endfor %}
    {%- endfor %}
)
where not regexp_full_match(line, '\s*')
{%- endmacro %}
