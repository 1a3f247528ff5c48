{% macro with_hashes(records, dump) -%}
    select
        *,
        {{ tideline.hash_of_fields(dump, ignoring=false) }} as content_hash,
        {{ tideline.hash_of_fields(dump, ignoring=true) if dump.ignore else 'null::bigint' }} as partial_hash
    from (
        select
            *
            {%- for field in dump.fields if field.is_list %},
            {{ tideline.set_id(field.stored) }} as {{ field.stored_compared }}
            {%- endfor %}
        from ({{ records }}
        ) as records
    ) as with_set_ids
{%- endmacro %}


{# A field enters with its name, and only where it has a value, so declaring one changes no other
   row's hash. Those in `hashed_in_order` enter by their place. #}
{% macro hash_of_fields(dump, ignoring) -%}
    {%- set values = {} -%}
    {%- for field in dump.fields | sort(attribute='column', case_sensitive=true) if not field.is_key -%}
        {#- Engines print a fraction differently, but agree on its bits. -#}
        {%- set value = tideline.double_bits(field.stored) if field.type == 'number' else field.stored_compared -%}
        {#- Not null, or a row whose ignored field lags could match a hash that counts the field. -#}
        {%- do values.update({field.column: 'true' if ignoring and field.is_ignored else value}) -%}
    {%- endfor -%}

    {%- set in_order = [] -%}
    {%- for column in dump.hashed_in_order %}{% do in_order.append(values.pop(column, 'null')) %}{% endfor -%}
    {%- set pieces = [tideline.json_array_of(in_order) if in_order else "''"] -%}
    {%- for column, value in values.items() -%}
        {%- set text = '(' ~ value ~ ')::string' -%}
        {%- do pieces.append(tideline.text_literal(tojson(column)) ~ ' || length(' ~ text ~ ") || ':' || " ~ text) -%}
    {%- endfor -%}
    {{ tideline.md5_integer("concat_ws('', " ~ pieces | join(', ') ~ ')' if values else pieces[0]) }}
{%- endmacro %}
