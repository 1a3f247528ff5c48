{% macro check_ip_days() %}
    {#- A dump may be named by the date in UTC or by the local one. -#}
    {% set today = [run_started_at.date(), run_started_at.astimezone().date()] | max %}
    {% set problems %}
        select
            'ip_feed/' || file.file_name || case
                when snapshot_date is null
                    then ' has no date (20230625 or 2023-06-25) in its name or its folder''s.'
                when snapshot_date > '{{ today }}' then ' is dated ' || snapshot_date || ', in the future.'
            end || ' Nothing was loaded or delivered. Rename the file or remove it, then run dbt build.'
            as problem
        from (select snapshot_date, {{ unnested('files') }} as file from {{ being_built() }})

        union all

        select
            'ip_feed/' || missing_part || ' is a part of ' || snapshot_date || ' and is gone, so that day'
            || ' cannot be loaded again with its changed parts. Nothing was loaded or delivered. Put the'
            || ' file back or, if the day no longer has this part, run: dbt run-operation withdraw'
            || ' --profiles-dir profiles --args ''{source: ip_feed, file: "' || missing_part || '"}'''
        from {{ being_built() }}
    {% endset %}
    {{ stop_on_problems(problems) }}
{% endmacro %}
