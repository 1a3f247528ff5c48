{# A partition of a catalogue table is tracked as a file whose name ends in a slash:
   wmf.pageview_hourly/year=2019/month=10/day=3/hour=5/ #}

{% macro spark_source_listing(folder) %}
    {%- set files = tideline.folder_listing(folder) -%}
    {%- set wish = var('source_tables', {}).get(folder) -%}
    {%- if not execute or flags.EMPTY %}{{ return('(select * from ' ~ files ~ ' where false)') }}{% endif -%}
    {%- set sources = graph.sources.values() | selectattr('source_name', 'eq', 'dumps') | map(attribute='name') | list -%}
    {%- for name, given in var('source_tables', {}).items() if name not in sources or given.name is not string -%}
        {%- do exceptions.raise_compiler_error(
            "source_tables has the entry " ~ name ~ ". Write each as pageviews: {name: wmf.pageview_hourly},"
            ~ " for one of " ~ sources | join(", ") ~ "."
        ) -%}
    {%- endfor -%}
    {%- if not wish %}{{ return(files) }}{% endif -%}

    {%- set table = catalogue_table(wish.name) -%}
    {%- set names = run_query('show partitions ' ~ table.name).columns[0].values() if table.keys_by_name else [''] -%}
    {%- set partitions -%}
    (
        with

        partitions as (
            select
                directory
                {%- for name, type in table.keys_by_name.items() %},
                nullif(
                    url_decode(replace(split_part(split_part(directory, '/', {{ loop.index }}), '=', 2), '+', '%2B')),
                    '__HIVE_DEFAULT_PARTITION__'
                )::{{ type }} as {{ adapter.quote(name) }}
                {%- endfor %}
            from explode(array({{ tideline.text_literals(names) if names }})::array<string>) as listed (directory)
        ),

        -- Sizes and times from the file system's listing: no file is opened.
        contents as (
            select
                substring_index(
                    substr(path, length({{ tideline.text_literal(table.location) }}) + 2),
                    '/',
                    {{ table.keys_by_name | length }}
                ) as directory,
                sum(length) as byte_count,
                max(modificationtime) as modified_at,
                sum(xxhash64(path, length, modificationtime))::string as signature
            from binaryfile.{{ adapter.quote(table.location) }} with (recursiveFileLookup = true)
            group by 1
        )

        select {{ partition_name(table) }} as file_name, byte_count, modified_at, coalesce(signature, '') as signature
        from (select * from partitions where {{ wish.get('where', 'true') }}) as partitions
        left join contents using (directory)
    )
    {%- endset -%}

    {#- An empty Parquet file stands for each partition when a reader asks for its columns. -#}
    {%- set empty = adapter.new_folder() -%}
    {%- do spark_write_parquet('select * from ' ~ table.name ~ ' where false', empty) -%}
    {%- set columns = adapter.first_file(empty) -%}
    (
        select * from {{ files }}
        union all by name
        select
            '{{ folder }}' as folder,
            {{ tideline.local_literal(columns.path) }} as path,
            {{ tideline.local_literal(columns.read_path) }} as read_path,
            *
        from {{ tideline.local_relation(partitions) }}
    )
{%- endmacro %}


{% macro described_table(name) %}
    {{ return(fromjson(run_query('describe table extended ' ~ name ~ ' as json').rows[0][0])) }}
{% endmacro %}


{% macro catalogue_table(name) %}
    {%- set described = described_table(name) -%}
    {%- if not described.get('location') -%}
        {%- do exceptions.raise_compiler_error(
            "source_tables names " ~ name ~ ", which has no files whose changes could be followed."
            ~ " Name a Hive or Parquet table, not a view."
        ) -%}
    {%- endif -%}
    {%- set keys = {} -%}
    {%- for key in described.get('partition_columns', []) -%}
        {%- set type = (described.columns | selectattr('name', 'eq', key) | first).type.name -%}
        {%- do keys.update({key: 'string' if 'char' in type else type}) -%}
    {%- endfor -%}
    {{ return({'name': name, 'location': described.location.rstrip('/'), 'keys_by_name': keys}) }}
{% endmacro %}


{% macro partition_name(table) -%}
    concat(
        '{{ table.name }}/'
        {%- for key in table.keys_by_name %}, '{{ key }}=', coalesce({{ adapter.quote(key) }}::string, ''), '/'{% endfor -%}
    )
{%- endmacro %}


{% macro read_partitions(partitions, as_json=false) -%}
    {%- set table = catalogue_table(partitions[0].file_name.split('/')[0]) -%}
    {%- set others = ' except (`' ~ table.keys_by_name | join('`, `') ~ '`)' if table.keys_by_name -%}
    {#- The filter reads only partition columns, so Spark opens no other partition. -#}
    select
        {{ partition_name(table) }} as source_file,
        {{ 'to_json(struct(*' ~ others ~ ')) as line' if as_json else '*' }}
    from {{ table.name }}
    where {{ tideline.is_one_of(partition_name(table), partitions | map(attribute='file_name') | list) }}
{%- endmacro %}
