{{ config(materialized='table', meta={'dump_role': 'lists'}) }}

-- One scan of the newest day serves all the child tables.

select {{ ip_feed_lists() | join(', ') }}
from {{ ref('stg_ip_feed__records') }}
group by grouping sets (({{ ip_feed_lists() | join('), (') }}))  -- noqa: PRS
