select
    counts.build_day,
    counts.client_count,
    {%- for band in spinner_bands() %}
        counts.{{ band.column }},
    {%- endfor %}
    counts.affected_count,
    counts.open_ended_count,
    {{ text_literal(chosen_names('spinner_channel') | join(', ')) }} as channel,
    {{ text_literal(chosen_names('spinner_system') | join(', ')) }} as system
from {{ ref('int_spinners__build_days') }} as counts
inner join {{ ref('int_spinners__window') }} as bounds
    on counts.build_day between bounds.first_day and bounds.last_day
