{% macro check_dump(key, columns) %}
    {%- set problems -%}
        with

        faults as (
            select dump_file, 'has a line that ' || fault as cause
            from {{ this }}
            where fault is not null

            union all

            select min(dump_file), 'has a ' || field || ' that is not ' || expected
            from ({{ tideline.shape_faults('(from ' ~ this ~ ' where fault is null)', columns) }})
            inner join {{ this }} using (shape)
            where expected is not null
            group by field, expected

            union all

            select min(dump_file), 'has two different records for ' || {{ key }}
            from {{ this }}
            group by {{ key }}
            having min(record_hash) != max(record_hash)
        )

        select
            dump_file || ' ' || cause || '. Nothing was delivered. Mend the file, then run dbt build.'
            as problem
        from faults
    {%- endset -%}
    {{ tideline.stop_on_problems(problems) }}
{% endmacro %}
