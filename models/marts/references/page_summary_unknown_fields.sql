with

sightings as (
    select
        source_file,
        snapshot,
        {{ each_item('unknown_fields', position='list_position', value='field') }}
    from {{ ref('int_references__file_contents') }}
)

select
    field,
    count(distinct source_file) as file_count,
    min(source_file) as example_file,
    min(snapshot) as first_snapshot,
    max(snapshot) as last_snapshot
from sightings
-- A field that has been added since is no longer unknown.
where not {{ is_one_of('field', page_summary_fields() | list) }}
group by field
