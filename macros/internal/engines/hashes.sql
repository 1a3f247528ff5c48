{% macro md5_integer(text) -%}
    {#- The first eight bytes, least significant first, without the lowest bit. -#}
    {{ tideline.spelled(
        '((md5_number({}) >> 1) & 9223372036854775807)::bigint',
        spark="shiftrightunsigned(conv(regexp_replace(md5({}), '^" ~ '(..)' * 8 ~ ".*', '$8$7$6$5$4$3$2$1'), 16, -10)::bigint, 1)"
    ).format(text) }}
{%- endmacro %}


{% macro double_bits(number) -%}
    {{ tideline.spelled(
        '{0}::bit::bigint',
        spark="if({0} is null, null, reflect('java.lang.Double', 'doubleToLongBits', {0})::bigint)"
    ).format(number) }}
{%- endmacro %}


{% macro line_hash(line) -%}
    {{ tideline.spelled('md5_number', spark='xxhash64') }}({{ line }})
{%- endmacro %}


{% macro quick_hash(values) -%}
    {{ tideline.spelled('hash', spark='xxhash64') }}({{ values | join(', ') }})
{%- endmacro %}
