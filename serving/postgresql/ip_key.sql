-- The lookup for readers of the feed in PostgreSQL. Run it in the schema that has ip_records:
--
--     select * from ip_records where ip = ip_key('2001:DB8:0:1ff:0:0:0:1');

create or replace function ip_text(address inet) returns text
language sql immutable strict parallel safe
-- The server prints an address as RFC 5952 asks, except for ::1:2, which it prints with dots.
return case
    when host(address) ~ '^::\d+\.'
        then '::' || to_hex((address - '::'::inet) >> 16) || ':' || to_hex((address - '::'::inet) & 65535)
    else host(address)
end;

-- Tries the address, then each network around it from the smallest: one key lookup a try.
create or replace function ip_key(written text) returns text
language plpgsql stable strict
set search_path from current
as $$
declare
    address inet;
    candidate text;
begin
    begin
        address := case when strpos(written, '/') = 0 then trim(written) end;
    exception when invalid_text_representation then
        address := null;
    end;
    if address is null then
        return null;
    end if;

    candidate := ip_text(address);
    for bits in reverse masklen(address)..-1 loop
        if exists (select from ip_records where ip = candidate) then
            return candidate;
        end if;
        exit when bits < 0;
        candidate := ip_text(network(set_masklen(address, bits))) || '/' || bits;
    end loop;

    -- ::ffff:192.0.2.1 is how a dual-stack socket spells 192.0.2.1.
    if address << '::ffff:0:0/96' then
        return ip_key(host('0.0.0.0'::inet + (address - '::ffff:0:0'::inet)));
    end if;
    return null;
end
$$;
