{% macro canonical_address(address) %}
{%- set octet = '(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)' -%}
{%- set ipv4 = '(' ~ octet ~ '\\.){3}' ~ octet -%}
{%- set group = '[1-9a-f][0-9a-f]{0,3}' -%}
{#- Nearly every address comes canonical already, and then costs one match. -#}
case
    when regexp_full_match(
        {{ address }}, '{{ ipv4 }}|({{ group }}:){7}{{ group }}|({{ group }}:){1,4}:/64'
    ) then {{ address }}
    else [
        case
            when regexp_full_match(written, '{{ ipv4 }}') then written
            when regexp_full_match(written, '{{ ipv4 }}/(3[0-2]|[12]?\d)')
                then array_to_string(
                    {{ network_part("split(split_part(written, '/', 1), '.')::int[]", 4, 8) }}, '.'
                ) || regexp_extract(written, '/.*')
            when regexp_full_match(written, '[0-9a-f:]+(:{{ ipv4 }})?(/(12[0-8]|1[01]\d|[1-9]?\d))?')
                then {{ ipv6_text(network_part(ipv6_groups("split_part(written, '/', 1)"), 8, 16)) }}
                || regexp_extract(written, '/.*')
        end
        for written in [lower(trim({{ address }}))]
    ][1]
end
{%- endmacro %}


{# In these macros, `[… for name in [value]][1]` names a value so that it is computed once. #}

{% macro ipv6_groups(address) -%}
[
    case
        when regexp_full_match(expanded, '([0-9a-f]{1,4}:){8}')
            then [('0x' || hex_group)::int for hex_group in split(expanded, ':')[:8]]
    end
    for expanded in [
        case
            when regexp_matches(in_hex, ':::|::.*::|^:[^:]|[^:]:$') then null
            else trim(replace(in_hex, '::', ':' || repeat(
                '0:', greatest(1, 8 - len(regexp_extract_all(in_hex, '[^:]+')))
            )), ':') || ':'
        end
        for in_hex in [
            case
                when len(octets) = 4
                    then regexp_replace({{ address }}, '[^:]*$', '') || printf(
                        '%x:%x', octets[1] * 256 + octets[2], octets[3] * 256 + octets[4]
                    )
                else {{ address }}
            end
            for octets in [try_cast(split(regexp_extract({{ address }}, '[^:]*$'), '.') as int[])]
        ]
    ]
][1]
{%- endmacro %}


{% macro network_part(groups, group_count, group_bits) -%}
[
    case when groups is not null then [
        groups[nth] - groups[nth] % (1 << least({{ group_bits }}, greatest(0,
            nth * {{ group_bits }} - coalesce(try_cast(split_part(written, '/', 2) as int), 128)
        )))
        for nth in range(1, {{ group_count + 1 }})
    ] end
    for groups in [{{ groups }}]
][1]
{%- endmacro %}


{% macro ipv6_text(groups) -%}
[
    case
        when numbers[:6] = [0, 0, 0, 0, 0, 65535]
            then printf(
                '::ffff:%d.%d.%d.%d', numbers[7] // 256, numbers[7] % 256, numbers[8] // 256, numbers[8] % 256
            )
        -- The first of the longest runs of two or more zeros becomes the gap.
        else [
            replace(trim(case
                {%- for zeros in range(8, 1, -1) %}
                when contains(padded, '{{ ":0" * zeros }}:') then regexp_replace(padded, '{{ ":0" * zeros }}:', '~')
                {%- endfor %}
                else padded
            end, ':'), '~', '::')
            for padded in [':' || array_to_string([lower(hex(number)) for number in numbers], ':') || ':']
        ][1]
    end
    for numbers in [{{ groups }}]
][1]
{%- endmacro %}
