-- depends_on: {{ ref('int_references__versions') }}
{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'wiki_snapshot', 'versions': 'int_references__versions'}
) }}

with

files as (
    select * from {{ ref('int_references__counted_files') }}
    where is_counted
),

pages as {{ not_materialized() }} (
    select
        staged.*,
        files.arrival
    from {{ ref('stg_page_summaries__pages') }} as staged
    inner join files using (source_file, snapshot, wiki_db)
    where {{ is_stale(['snapshot', 'wiki_db']) }}
),

-- Page ids are dense, so a bitmap for each run of 32 needs far fewer groups than a count for each.
runs_with_repeats as (
    select
        snapshot,
        wiki_db,
        page_id >> 5 as run
    from pages
    group by snapshot, wiki_db, page_id >> 5
    having count(*) > bit_count(bit_or(cast(1 as bigint) << cast(page_id % 32 as integer)))
),

repeated as (
    select
        pages.snapshot,
        pages.wiki_db,
        pages.page_id
    from pages
    inner join runs_with_repeats as runs
        on
            pages.snapshot = runs.snapshot
            and pages.wiki_db = runs.wiki_db
            and pages.page_id >> 5 = runs.run
    group by pages.snapshot, pages.wiki_db, pages.page_id
    having count(*) > 1
),

copies as (
    select
        pages.*,
        {{ row_fingerprint('pages') }} as fingerprint
    from pages
    inner join repeated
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
                arrival desc,
                source_file desc,
                fingerprint asc
        ) as recency
    from copies
)

select
    *,  -- noqa: AM04
    concat(snapshot, '/', wiki_db) as wiki_snapshot
from ranked
where recency = 1
