{# A day's list is a bitmap of record ids: a row for each block of 32 ids, with a bit for each. So
   it takes a few MB for millions of records, and joining it to them needs little memory. #}

{% macro list_of_ids(ids) -%}
    select record_id & ~31 as block, bit_or(1::bigint << (record_id & 31)::integer) as bits
    from {{ ids }}
    group by record_id & ~31
{%- endmacro %}


{% macro is_listed(record_id) -%}
    ({{ record_id }} & ~31) = list.block and (list.bits & (1::bigint << ({{ record_id }} & 31)::integer)) != 0
{%- endmacro %}


{% macro list_of_reading(reading_id, relation=none) -%}
    (select block, bits from {{ tideline.dump_table(relation or this, 'lists') }} where reading_id = {{ reading_id or 0 }})
{%- endmacro %}


{% macro list_without(list, other) -%}
    (
        select block, list.bits & ~coalesce(other.bits, 0) as bits
        from {{ list }} as list
        left join {{ other }} as other using (block)
        where list.bits & ~coalesce(other.bits, 0) != 0
    )
{%- endmacro %}


{% macro listed_records(list, relation=none) -%}
    (
        select records.*
        from {{ tideline.dump_table(relation or this, 'records') }} as records
        inner join {{ list }} as list on {{ tideline.is_listed('records.record_id') }}
    )
{%- endmacro %}
