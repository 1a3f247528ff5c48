{% macro dump_parts(mart, dump, days) -%}
    {%- set columns = public_columns(declaration(dump)) -%}
    {%- set records, accepted_days = dump_table(dump, 'records'), dump_table(dump, 'accepted_days') -%}
    select
        '{{ mart.identifier }}' as mart,
        '{{ dump.identifier }}__records' as relation,
        {{ text_literal('(select reading_id, record_id, ' ~ columns ~ ' from ' ~ records ~ ' as records) as records') }} as source,
        'reading_id = ' || reading_id as row_filter,
        count(*) || ' {{ local_md5(columns ~ declaration(dump).fields ~ declaration(dump).hashed_in_order) if execute }}' as version,
        null::string as joined_on
    from {{ records }} as records
    where exists (select 1 from {{ accepted_days }} as days where {{ days }})
    group by reading_id
    union all
    select
        '{{ mart.identifier }}' as mart,
        '{{ mart.identifier }}__list' as relation,
        {{ text_literal('(' ~ lists_of_days(dump, days) ~ ') as list') }} as source,
        'true' as row_filter,
        {{ joined('reading_id::string', ',', order_by='reading_id::string') }} as version,
        '{{ is_listed("record_id") }}' as joined_on
    from {{ accepted_days }} as days
    where {{ days }}
    having count(*) > 0
{%- endmacro %}
