{% macro whole_marts(names) -%}
    {%- for name in names %}
    select
        '{{ name }}' as mart,
        '{{ name }}' as relation,
        'true' as row_filter,
        -- A sum, since equal rows would cancel out in an xor.
        sum({{ row_fingerprint('_row') }})::string as version
    from {{ ref(name) }} as _row
    having count(*) > 0
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
