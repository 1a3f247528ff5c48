{% macro check_ip_records() %}
    {%- for day in stale_rows(ref('stg_ip_feed__days')) if day.files -%}
        {%- set records -%}
            (select * from {{ being_built() }} where snapshot_date = '{{ day.snapshot_date }}')
        {%- endset -%}
        {%- do check_ip_lines(records, day.files) -%}
        {%- do check_ip_shapes(records, day.files) -%}
        {%- do merge_repeated_addresses(records, day) -%}
    {%- endfor -%}
{% endmacro %}


{% macro check_ip_lines(records, files) %}
    {%- set faults = query_rows(
        "select part, count(fault) as fault_count from " ~ records ~ " group by part"
    ) -%}
    {%- for file in files -%}
        {%- set found = faults | selectattr('part', 'eq', loop.index) | first -%}
        {%- if not found -%}
            {%- do refuse_ip_file(file, "has no records") -%}
        {%- elif found.fault_count -%}
            {#- Lines are read in parallel and unnumbered, so the faulty one is looked up again. -#}
            {%- set first_faulty -%}
                select line_number as number, left(line, 200) as excerpt, fault
                from {{ read_lines(file, numbered=true) }}
                inner join (select line_hash, fault from {{ records }} where fault is not null)
                    on {{ line_hash('line') }} = line_hash
                order by number
                limit 1
            {%- endset -%}
            {%- set line = query_rows(first_faulty)[0] -%}
            {%- do refuse_ip_file(
                file,
                ("line " ~ line.number if line.number else "has a line that") ~ " " ~ line.fault ~ ": " ~ line.excerpt
                ~ (" (" ~ found.fault_count ~ " faulty lines in all)" if found.fault_count > 1 else "")
            ) -%}
        {%- endif -%}
    {%- endfor -%}
{% endmacro %}


{% macro check_ip_shapes(records, files) %}
    {%- if not query_rows("select 1 as one from " ~ records ~ " where shape is not null limit 1") -%}
        {{ return('') }}
    {%- endif -%}
    {%- set query -%}
        select field, expected, min(part) as part, min_by(ip, (part, ip)) as ip
        from ({{ shape_faults(records, ip_feed_line_fields()) }})
        inner join (select shape, part, min(ip) as ip from {{ records }} group by all) using (shape)
        group by all
        order by expected nulls last, field
        limit 100
    {%- endset -%}
    {%- set faults = query_rows(query) -%}
    {%- if faults and faults[0].expected -%}
        {%- set fault = faults[0] -%}
        {%- do refuse_ip_file(
            files[fault.part - 1],
            "gives " ~ fault.ip ~ " a value for " ~ fault.field ~ " that is not " ~ fault.expected
        ) -%}
    {%- elif faults -%}
        {%- do warn('select ' ~ text_literal(
            "ip_feed/" ~ files[faults[0].part - 1].file_name ~ " has fields that tideline does not know and"
            ~ " leaves out: " ~ faults | map(attribute='field') | join(", ")
            ~ ". To keep them, add them to project_macros/ip_feed/ip_feed_fields.sql."
        ) ~ ' as message') -%}
    {%- endif -%}
{% endmacro %}


{% macro merge_repeated_addresses(records, day) %}
    {%- set repeated -%}
        select ip from {{ records }} group by ip having count(*) > 1
    {%- endset -%}
    {%- if not query_rows(repeated ~ " limit 1") %}{{ return('') }}{% endif -%}

    {%- set conflicts -%}
        select ip, min(part) as part, max(part) as other_part
        from {{ records }} semi join ({{ repeated }}) using (ip)
        group by ip
        having min(content_hash) != max(content_hash)
        order by ip
        limit 1
    {%- endset -%}
    {%- for conflict in query_rows(conflicts) -%}
        {%- do refuse_ip_file(
            day.files[conflict.part - 1],
            ("has" if conflict.part == conflict.other_part
                else "and ip_feed/" ~ day.files[conflict.other_part - 1].file_name ~ " have")
            ~ " two different records for " ~ conflict.ip
        ) -%}
    {%- endfor -%}

    {%- do drop_repeats(day.snapshot_date, repeated) -%}
{% endmacro %}


{% macro drop_repeats(snapshot_date, repeated) %}
    {%- if on_spark() %}{{ return(spark_drop_repeats(snapshot_date, repeated)) }}{% endif -%}
    {%- call statement('drop_repeats') -%}
        delete from {{ this }} where rowid in (
            select rowid from {{ this }} where snapshot_date = '{{ snapshot_date }}' and ip in ({{ repeated }})
            qualify row_number() over (partition by ip) > 1
        )
    {%- endcall -%}
{% endmacro %}


{% macro spark_drop_repeats(snapshot_date, repeated) %}
    {%- do replace_table(being_built(), "select * from " ~ being_built()
        ~ " qualify snapshot_date != '" ~ snapshot_date ~ "'"
        ~ " or row_number() over (partition by snapshot_date, ip order by part) = 1"
    ) -%}
{% endmacro %}


{% macro refuse_ip_file(file, cause) %}
    {%- set message = "ip_feed/" ~ file.file_name ~ " " ~ cause
        ~ ". Nothing was loaded or delivered. Mend the file or remove it, then run dbt build." -%}
    {%- do run_query(stop_on_problems("select " ~ text_literal(message) ~ " as problem")) -%}
{% endmacro %}
