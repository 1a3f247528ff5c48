{% set stale = stale_partitions('wiki_snapshot', versions='int_references__versions') %}
{% set is_stale = in_wiki_snapshots(stale | map(attribute='wiki_snapshot')) %}

with

repeated as (
    select
        snapshot,
        wiki_db,
        page_id
    from {{ ref('stg_page_summaries__pages') }}
    where {{ is_stale }}
    group by snapshot, wiki_db, page_id
    having count(*) > 1
),

copies as (
    select
        pages.*,
        {{ row_fingerprint('pages') }} as fingerprint
    from (
        select * from {{ ref('stg_page_summaries__pages') }}
        where {{ is_stale }}
    ) as pages
    semi join repeated
        on
            pages.snapshot = repeated.snapshot
            and pages.wiki_db = repeated.wiki_db
            and pages.page_id = repeated.page_id
),

ranked as (
    select
        *,
        -- The last two only make ties fall the same way in every build.
        row_number() over (
            partition by snapshot, wiki_db, page_id
            order by
                revision_id desc nulls last,
                revision_timestamp desc nulls last,
                source_file desc,
                fingerprint asc
        ) as recency
    from copies
)

select
    *,  -- noqa: AM04
    {{ wiki_snapshot() }} as wiki_snapshot
from ranked
where recency = 1
