with

bands as (
    {%- for band in spinner_bands() %}
        select
            build_day,
            '{{ band.label }}' as band,
            {{ band.low }} as band_from_ms,
            {{ band.column }}{{ ' - open_ended_count' if band.low == 1000 }} as band_count,
            affected_count,
            client_count
        from {{ ref('tab_spinner_severity') }}
        union all
    {%- endfor %}
    select
        build_day,
        '1000 ms or higher' as band,
        1000 as band_from_ms,
        open_ended_count as band_count,
        affected_count,
        client_count
    from {{ ref('tab_spinner_severity') }}
    where open_ended_count > 0
)

select
    *,
    band_count / client_count as band_share,
    band_count / nullif(affected_count, 0) as band_share_of_affected,
    affected_count / client_count as affected_share
from bands
