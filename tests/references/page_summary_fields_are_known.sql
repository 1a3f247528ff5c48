{{ config(severity='warn') }}

select
    'page_summaries/' || example_file || ' has the unknown field ' || field
    || ', which was not loaded.' as message
from {{ ref('page_summary_unknown_fields') }}
where not ({{ is_one_of('field', var('reference_ignored_fields')) }})
