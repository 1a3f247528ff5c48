{% test overlaps_are_told(model, folder) %}
    {{ config(severity='warn') }}

    select
        'New files in {{ folder }} overlap ' || count(distinct source_file) || ' earlier ones, such as '
        || min(source_file) || if(
            overlap = 'replaced',
            ', and are counted in their place.',
            ', and are counted with them. If they correct those, withdraw those with dbt run-operation.'
        ) as message
    from {{ model }}
    where overlap is not null
    group by overlap
{% endtest %}
