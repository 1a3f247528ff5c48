{% macro track_files(listing, extensions, longest_line=0) %}
{%- do tideline.keep_copies_until_read(listing) -%}
{%- set files %}
with

listed as materialized (
    select * from {{ tideline.source_listing(listing) }}
),

known as (
    {% if is_incremental() -%}
    select * from {{ tideline.local_relation(this) }}
    {%- else -%}
    select
        null::string as source_file,
        null::string as folder,
        null::string as file_name,
        null::string as file_format,
        null::bigint as byte_count,
        null::timestamp as modified_at,
        null::string as signature,
        null::string as checksum,
        null::boolean as is_withdrawn
    where false
    {%- endif %}
),

named as (
    select
        *,
        {{ tideline.unpacked_name('file_name') }} as source_file,
        case
            when file_name like '%/' then 'table'
            when is_parquet then 'parquet'
            else lower(regexp_extract(source_file, '\.(\w+)$', 1))
        end as file_format
    from listed
    -- A browser holds the final name with an empty file while it downloads.
    where (byte_count > 0 or file_name || '.part' not in (select file_name from listed)) and not {{ tideline.is_partial('file_name') }}
),

wanted as materialized (
    select
        named.*,
        case
            when named.signature in string_split(known.signature, ' ') then known.checksum
            when named.file_name like '%/' then named.signature
        end as checksum
    from named
    left join known on named.source_file = known.source_file
    where
        -- Notes and checksums end as some data does.
        (named.file_format in ('{{ extensions | join("', '") }}') and (may_be_data or named.file_format not in ('txt', 'xlsx', 'zip')))
        or named.file_name like '%/' or named.fault is not null
),

inspections as materialized (
    select unnest(inspect_files(list(path), {{ longest_line }}), recursive := true)
    from wanted
    where checksum is null and fault is null
),

inspected as (
    select
        wanted.* replace (coalesce(wanted.checksum, inspections.checksum) as checksum),
        coalesce(fault, inspections.problem) as own_problem
    from wanted
    left join inspections on wanted.path = inspections.path
),

-- A file and its packed form are one file. It keeps both signatures, so that neither is read again.
present as (
    select
        * replace (string_agg(signature, ' ' order by file_name) over forms as signature),
        coalesce(
            max(own_problem) over forms,
            case when count(distinct checksum) over forms > 1 then 'differs from its packed form beside it' end
        ) as problem
    from inspected
    window forms as (partition by source_file)
    qualify row_number() over (forms order by own_problem nulls last, file_name) = 1
),

files as (
    select
        coalesce(present.source_file, known.source_file) as source_file,
        coalesce(present.folder, known.folder) as folder,
        coalesce(present.file_name, known.file_name) as file_name,
        coalesce(present.file_format, known.file_format) as file_format,
        present.path,
        present.read_path,
        coalesce(present.byte_count, known.byte_count) as byte_count,
        coalesce(present.modified_at, known.modified_at) as modified_at,
        coalesce(present.signature, known.signature) as signature,
        coalesce(present.checksum, known.checksum) as checksum,
        present.problem,
        present.source_file is not null as is_present,
        -- A withdrawal holds until the file comes again with other content.
        coalesce(known.is_withdrawn and coalesce(present.checksum = known.checksum, true), false)
            as is_withdrawn
    from present
    full join known on present.source_file = known.source_file
),

problems as (
    select folder || '/' || file_name || ' ' || problem as problem from present where problem is not null
    union all
    select
        min(folder) || '/ has no file that can be read: ' || min(file_name) || ' is not named *.{{ extensions | join(", *.") }}'
    from named
    where may_be_data and not exists (select 1 from wanted)
    having count(*) > 0
    order by all limit 5
)

select
    *,
    case
        when is_withdrawn then 'withdrawn'
        when is_present then checksum
    end as version
from files
where
    (select if(count(*) = 0, true, {{ tideline.refuse("string_agg(problem, '. ' order by problem)") }}) from problems)
    {#- With an empty listing, every file would count as deleted. #}
    {{ 'and false' if flags.EMPTY }}
{% endset -%}
{{ tideline.local_query(files) }}
{% endmacro %}
