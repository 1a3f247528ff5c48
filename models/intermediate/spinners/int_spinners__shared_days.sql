with

files as (
    select
        source_file,
        version,
        -- Pings with no day are compared too, and a partition needs a key.
        coalesce(ping_day, date '1970-01-01') as day_key
    from {{ ref('int_spinners__counted_files') }}
    where is_counted
)

select
    day_key,
    {{ combined_version('files') }} as version
from files
group by day_key
having count(*) > 1
