with

bands as (
    {%- for band in spinner_bands() %}
        select
            build_day,
            '{{ band.label }}' as band,
            {{ band.low }} as band_from_ms,
            {{ band.column }} as band_count,
            affected_count,
            client_count
        from {{ ref('tab_spinner_severity') }}
        {% if not loop.last %}union all{% endif %}
    {%- endfor %}
)

select
    *,
    band_count / client_count as band_share,
    band_count / nullif(affected_count, 0) as band_share_of_affected,
    affected_count / client_count as affected_share
from bands
