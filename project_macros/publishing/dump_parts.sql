{% macro dump_parts(mart, dump, days) -%}
    {%- set columns = public_columns(dump_behind(model).config.meta.dump) if execute -%}
    {%- set records = dump_table(dump, 'records') -%}
    select
        '{{ mart.identifier }}' as mart,
        '{{ records.identifier }}' as relation,
        {{ text_literal('(select reading_id, record_id, ' ~ columns ~ ' from ' ~ records ~ ' as records) as records') }} as source,
        'reading_id = ' || reading_id as row_filter,
        count(*) || ' {{ local_md5(columns ~ dump_behind(model).config.meta.dump.layout) if execute }}' as version,
        null::string as joined_on
    from {{ records }}
    where exists (select 1 from {{ dump_table(dump, 'snapshots') }} where {{ days }})
    group by reading_id
    union all
    select
        '{{ mart.identifier }}' as mart,
        '{{ mart.identifier }}__list' as relation,
        {{ text_literal('(' ~ lists_of_days(dump, days) ~ ') as list') }} as source,
        'true' as row_filter,
        {{ joined('reading_id::string', ',', order_by='reading_id::string') }} as version,
        '{{ is_listed("record_id") }}' as joined_on
    from {{ dump_table(dump, 'snapshots') }}
    where {{ days }}
    having count(*) > 0
{%- endmacro %}
