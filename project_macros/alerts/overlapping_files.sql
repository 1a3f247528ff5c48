{% macro overlapping_files(counted_files, folder) -%}
    select
        'New files in {{ folder }} overlap ' || count(distinct source_file) || ' earlier ones, such as '
        || min(source_file) || if(
            overlap = 'replaced',
            ', and are counted in their place. If that is wrong, withdraw the new ones.',
            ', and are counted with them. If they correct those, withdraw those with dbt run-operation.'
        ) as message
    from {{ counted_files }}
    where overlap is not null
    group by overlap
{%- endmacro %}
