{% macro whole_marts(marts) -%}
    {%- for mart in marts %}
    {%- if mart is string %}{% do exceptions.raise_compiler_error("List the mart as ref('" ~ mart ~ "').") %}{% endif %}
    select
        '{{ mart.identifier }}' as mart,
        '{{ mart.identifier }}' as relation,
        null::string as source,
        'true' as row_filter,
        -- A sum, since equal rows would cancel out in an xor.
        sum({{ row_fingerprint('_row') }})::string as version,
        null::string as joined_on
    from {{ mart }} as _row
    having count(*) > 0
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
