with

file_wikis as (
    select distinct
        source_file,
        concat(snapshot, '/', wiki_db) as wiki_snapshot
    from {{ ref('int_references__file_contents') }}
)

select
    file_wikis.wiki_snapshot,
    {{ combined_version('files') }} as version
from file_wikis
inner join {{ built_partitions(ref('int_references__file_contents')) }} as files
    on file_wikis.source_file = files.source_file
group by file_wikis.wiki_snapshot
