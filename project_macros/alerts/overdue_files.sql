{% macro overdue_files(files, folder) -%}
    select
        '{{ folder }} has had no new file since ' || left(arrived_at::string, 16) || ' UTC, so a dump is'
        || ' missing. Check the job that downloads it.' as message
    from (select max(modified_at)::timestamp as arrived_at from {{ files }}) as newest
    inner join ({{ freshness_limits() }}) as limits on limits.source_name = '{{ folder }}'
    where {{ seconds_between('arrived_at', 'now()::timestamp') }} > 3600 * limits.warn_after_hours
{%- endmacro %}
