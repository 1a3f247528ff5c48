{{ config(post_hook="{{ check_ip_records() }}", on_schema_change='append_new_columns') }}

{% set days = stale_partitions('snapshot_date', versions='stg_ip_feed__days') %}
{% set earlier_day = reusable_ip_day() if days | selectattr('files') | list else none %}

with

lines as (
    {{ ip_feed_lines(days) }}
)

{% if not earlier_day %}

    select * from ({{ parsed_ip_lines('lines') }})

{% else %}

    -- Most lines are the same as the day before, byte for byte. Those take that day's record.
    , earlier as not materialized (
        select * from {{ this }}
        where snapshot_date = '{{ earlier_day }}' and recipe = '{{ ip_parse_recipe() }}'
    ),

    sifted as materialized (
        select
            snapshot_date,
            part,
            line_hash,
            if(line_hash in (select earlier.line_hash from earlier), null, line) as line
        from lines
    ),

    new_lines as (
        select * from sifted
        where line is not null
    )

    select * from ({{ parsed_ip_lines('new_lines') }})

    union all by name

    select earlier.* replace (sifted.snapshot_date as snapshot_date, sifted.part as part)
    from earlier
    inner join sifted on earlier.line_hash = sifted.line_hash
    where sifted.line is null

{% endif %}
