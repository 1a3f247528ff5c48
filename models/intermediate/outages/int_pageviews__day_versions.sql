select
    day,
    -- The data may begin, and for now end, in the middle of a day.
    case
        when count(hour) < count(*) then 0
        else
            case when day = max(day) over () then max(hour) else 23 end
            - case when day = min(day) over () then min(hour) else 0 end
            + 1 - count(distinct hour)
    end as missing_hour_count,
    md5({{ joined(
        "concat_ws('|', hour, source_file, version)", '|', order_by='hour, source_file'
    ) }}) as version
from {{ ref('stg_pageviews__file_hours') }}
where is_counted and day is not null
group by day
