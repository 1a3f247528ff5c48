{% macro md5_integer(text) -%}
    {#- The first eight bytes, least significant first, without the lowest bit. -#}
    {{ tideline.spelled(
        '((md5_number({}) >> 1) & 9223372036854775807)::bigint',
        spark="shiftrightunsigned(conv(regexp_replace(md5({}), '^" ~ '(..)' * 8 ~ ".*', '$8$7$6$5$4$3$2$1'), 16, -10)::bigint, 1)"
    ).format(text) }}
{%- endmacro %}
