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


{% macro list_without(list, other) -%}
    (
        select block, list.bits & ~coalesce(other.bits, 0) as bits
        from {{ list }} as list
        left join {{ other }} as other using (block)
        where list.bits & ~coalesce(other.bits, 0) != 0
    )
{%- endmacro %}


{% macro lists_of_days(dump, condition) -%}
    select days.snapshot_date, lists.block, lists.bits
    from {{ tideline.dump_table(dump, 'lists') }} as lists
    inner join {{ tideline.dump_table(dump, 'accepted_days') }} as days on lists.reading_id = days.reading_id
    where days.{{ condition }}
{%- endmacro %}


{% macro lists_of_differences(dump) -%}
    {%- for side, own, other in [('old', 'previous_reading_id', 'reading_id'), ('new', 'reading_id', 'previous_reading_id')] %}
    select days.snapshot_date, '{{ side }}' as side, own.block, own.bits & ~coalesce(other.bits, 0) as bits
    from {{ tideline.dump_table(dump, 'accepted_days') }} as days
    inner join {{ tideline.dump_table(dump, 'lists') }} as own on days.{{ own }} = own.reading_id
    left join {{ tideline.dump_table(dump, 'lists') }} as other on days.{{ other }} = other.reading_id and own.block = other.block
    where days.version is not null and own.bits & ~coalesce(other.bits, 0) != 0
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
