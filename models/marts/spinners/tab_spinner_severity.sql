select
    days.build_day,
    days.client_count,
    {%- for band in spinner_bands() %}
        days.{{ band.column }},
    {%- endfor %}
    days.affected_count
from {{ ref('int_spinners__build_days') }} as days
inner join {{ ref('int_spinners__window') }} as bounds
    on days.build_day between bounds.first_day and bounds.last_day
