{% macro page_summary_snapshot() -%}
    coalesce(
        {{ tideline.page_summary_value('snapshot', 'time') }},
        {{ tideline.utc_timestamp("regexp_extract(source_file, '(?i)(?:^|/)snapshot=([^/]+)/', 1)") }},
        {{ tideline.date_in_path('source_file') }},
        {{ tideline.refuse_page("'has no snapshot field, and the path has no date'") }}
    )::date
{%- endmacro %}


{% macro page_summary_wiki() -%}
    lower(coalesce(
        nullif(trim(cells.wiki_db), ''),
        nullif(regexp_extract(source_file, '(?i)(?:^|/)wiki_db=([^/]+)/', 1), ''),
        nullif({{ tideline.extracted('source_file', '(?i)(?:^|/)(\\w+)-[\\d-]{8,10}-page-summary[^/]*$') }}, ''),
        nullif({{ tideline.extracted('source_file', '(?i)(?:^|/)(\\w*wik\\w*?)[-_]\\d{4}-?\\d\\d-?\\d\\d[^/]*$') }}, ''),
        {{ tideline.refuse_page("'has no wiki_db field, and the name does not start like enwiki-20240501'") }}
    ))
{%- endmacro %}
