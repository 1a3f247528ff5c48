select
    concat(files.snapshot, '/', files.wiki_db) as wiki_snapshot,
    {{ combined_version('files') }} as version
from {{ ref('int_references__counted_files') }} as files
where files.is_counted and files.snapshot is not null
group by files.snapshot, files.wiki_db
