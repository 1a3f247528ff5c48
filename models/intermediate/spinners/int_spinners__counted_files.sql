{{ config(materialized='incremental', unique_key='source_file', full_refresh=false) }}

with

contents as (
    select distinct
        source_file,
        ping_day,
        null::string as figures
    from {{ ref('int_spinners__file_contents') }}
),

pings as {{ not_materialized() }} (
    select
        source_file,
        ping_day,
        ping_id as item_id,
        0 as item_version
    from {{ ref('stg_telemetry__pings') }}
)

-- A ping that was sent stays sent, so only a file with all of a day's pings replaces that day.
select * from (  -- noqa: AM04,ST05
    {% call(slices) counted_files(
        ref('stg_telemetry__files'), ref('int_spinners__file_contents'), 'contents',
        slice={'ping_day': 'date'}
    ) %}
        select
            fingerprint,
            new_file,
            {{ overlap_verdict(
                'old_count', 'new_count', 'repeated_count',
                is_correction='is_superseded', is_addition='true'
            ) }} as overlap
        from ({{ repeated_items('pings', slices, ['ping_day']) }}) as repeats
    {% endcall %}
) as counted
