{% macro hashed_records(records, dump) -%}
-- A list is stored once, in a child table, under a hash of its sorted members.
with_list_ids as (
    select
        *
        {%- for field in dump.lists %},
        {{ tideline.set_id(field.stored) }} as {{ field.stored_compared }}
        {%- endfor %}
    from {{ records }}
),

-- The record_hash is partial_hash where some fields are ignored, and content_hash otherwise.
hashed as (
    select
        *,
        {{ tideline.hash_of_fields(dump, ignoring=false) }} as content_hash,
        {{ tideline.hash_of_fields(dump, ignoring=true) if dump.has_ignored else 'null::bigint' }} as partial_hash
    from with_list_ids
)
{%- endmacro %}


{% macro hash_of_fields(dump, ignoring) -%}
    {%- set by_name, in_order = {}, [] -%}
    {%- for field in dump.values -%}
        {#- Engines print a fraction differently, but agree on its bits. -#}
        {%- set value = tideline.double_bits(field.stored) if field.type == 'number' else field.stored_compared -%}
        {#- Not null, or a row whose ignored field lags could match a hash that counts the field. -#}
        {%- do by_name.update({field.column: 'true' if ignoring and field.is_ignored else value}) -%}
    {%- endfor -%}
    {%- for column in dump.hashed_in_order %}{% do in_order.append(by_name.pop(column, 'null')) %}{% endfor -%}
    {{ tideline.record_hash(in_order, by_name) }}
{%- endmacro %}
