{% macro canonical_address(address) %}
{%- set octet = '(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)' -%}
{%- set ipv4 = '(' ~ octet ~ '\\.){3}' ~ octet -%}
{%- set group = '[1-9a-f][0-9a-f]{0,3}' -%}
{%- set host = "split_part(written, '/', 1)" -%}
{#- Nearly every address comes canonical already, and then costs one match. -#}
case
    when {{ matches_whole(address, ipv4 ~ '|(' ~ group ~ ':){7}' ~ group ~ '|(' ~ group ~ ':){1,4}:/64') }}
        then {{ address }}
    else {% call let('written', 'lower(trim(' ~ address ~ '))') %}
        case
            when {{ matches_whole('written', ipv4 ~ '(/(3[0-2]|[12]?\\d))?') }}
                then {{ join_list(network_part(octets(host), 4, 8), '.') }}
            when {{ matches_whole('written', '[0-9a-f:]+(:' ~ ipv4 ~ ')?(/(12[0-8]|1[01]\\d|[1-9]?\\d))?') }}
                then {{ ipv6_text(network_part(ipv6_groups(host), 8, 16)) }}
        end || {{ extracted('written', '(/.*)') }}
    {% endcall %}
end
{%- endmacro %}


{% macro octets(address) -%}
    {{ for_each(split_text(address, '.'), 'octet', 'try_cast(octet as int)') }}
{%- endmacro %}


{% macro ipv6_groups(address) -%}
    {%- set in_hex -%}
        {% call let('octets', octets(extracted(address, '([^:]*)$'))) %}
            case
                when contains({{ address }}, '.') then {{ extracted(address, '(.*:)') }} || printf(
                    '%x:%x',
                    {{ item('octets', 1) }} * 256 + {{ item('octets', 2) }},
                    {{ item('octets', 3) }} * 256 + {{ item('octets', 4) }}
                )
                else {{ address }}
            end
        {% endcall %}
    {%- endset -%}
    {%- set expanded -%}
        {% call let('in_hex', in_hex) %}
            case
                when not {{ matches('in_hex', ':::|::.*::|^:[^:]|[^:]:$') }}
                    then trim(both ':' from replace(in_hex, '::', ':' || repeat(
                        '0:', greatest(1, 8 - length({{ without('in_hex', ':|\\B\\w') }}))
                    )))
            end
        {% endcall %}
    {%- endset -%}
    {% call let('expanded', expanded) %}
        case
            when {{ matches_whole('expanded', '([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}') }} then {{ for_each(
                split_text('expanded', ':'),
                'digits',
                spelled("('0x' || digits)::int", spark='conv(digits, 16, 10)::int')
            ) }}
        end
    {% endcall %}
{%- endmacro %}


{% macro network_part(groups, group_count, group_bits) -%}
    {%- set masked -%}
        {{ item('numbers', 'nth') }} - {{ item('numbers', 'nth') }} % (1 << least({{ group_bits }}, greatest(
            0, nth * {{ group_bits }} - coalesce(try_cast(split_part(written, '/', 2) as int), 128)
        )))
    {%- endset -%}
    {% call let('numbers', groups) %}
        case when numbers is not null then {{ for_each(list_of(range(1, group_count + 1)), 'nth', masked) }} end
    {% endcall %}
{%- endmacro %}


{% macro ipv6_text(groups) -%}
    {#- The first of the longest runs of two or more zeros becomes the gap. -#}
    {%- set gap -%}
        case
            {%- for zeros in range(8, 1, -1) %}
            when contains(padded, '{{ ":0" * zeros }}:') then '{{ ":0" * zeros }}:'
            {%- endfor %}
        end
    {%- endset -%}
    {% call let('numbers', groups) %}
        {% call let('padded', "':' || " ~ join_list(for_each('numbers', 'one', 'lower(hex(one))'), ':') ~ " || ':'") %}
            case
                when padded like ':0:0:0:0:0:ffff:%' then printf(
                    '::ffff:%d.%d.%d.%d'
                    {%- for nth in (7, 8) %}, floor({{ item('numbers', nth) }} / 256)::int, {{ item('numbers', nth) }} % 256{% endfor %}
                )
                when not contains(padded, ':0:0:') then trim(both ':' from padded)
                else {% call let('gap', gap) %}
                    trim(both ':' from left(padded, instr(padded, gap))) || '::'
                    || trim(both ':' from substr(padded, instr(padded, gap) + length(gap)))
                {% endcall %}
            end
        {% endcall %}
    {% endcall %}
{%- endmacro %}
