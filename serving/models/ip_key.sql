{%- set text = 'varchar(255) charset utf8mb4 collate '
    ~ ('utf8mb4_nopad_bin' if target.type == 'mariadb' else 'utf8mb4_0900_bin') -%}

{{ config(
    materialized='stored_function',
    signature='(written text charset utf8mb4) returns ' ~ text ~ ' reads sql data'
) }}

-- Tries the address, then each network around it from the smallest: one key lookup a try.

begin
    declare address varbinary(16);
    declare candidate, network {{ text }};
    declare bits, place, octet, mask int;

    set written = trim(written);
    if not coalesce(is_ipv4(written) or is_ipv6(written), false) then
        return null;
    end if;
    set address = inet6_aton(written);
    set bits = 8 * length(address);
    set network = {{ ref('ip_text') }}(address);
    set candidate = network;

    while not exists (select 1 from {{ source('serving', 'ip_records') }} where ip = candidate) do
        if bits < 0 then
            -- ::ffff:192.0.2.1 is how a dual-stack socket spells 192.0.2.1.
            if not is_ipv4_mapped(inet6_aton(written)) then
                return null;
            end if;
            set address = right(inet6_aton(written), 4);
            set written = inet6_ntoa(address), bits = 32;
            set network = written, candidate = written;
        else
            set place = bits div 8 + 1, mask = 128 >> bits % 8;
            set octet = ascii(substr(address, place, 1));
            if octet & mask then
                set address = concat(left(address, place - 1), char(octet - mask), substr(address, place + 1));
                set network = {{ ref('ip_text') }}(address);
            end if;
            set candidate = concat(network, '/', bits), bits = bits - 1;
        end if;
    end while;

    return candidate;
end
