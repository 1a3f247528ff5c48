{{ config(
    materialized='stored_function',
    signature='(address varbinary(16)) returns varchar(45) charset ascii no sql'
) }}

-- INET6_NTOA departs from RFC 5952: it shortens a single zero, and prints ::1:2 with dots.

begin
    declare padded varchar(45) charset utf8mb4 default ':';
    declare nth, zeros, gap int default 0;

    if length(address) = 4 then
        return inet6_ntoa(address);
    elseif left(address, 12) = x'00000000000000000000ffff' then
        return concat('::ffff:', inet6_ntoa(right(address, 4)));
    end if;

    while nth < 8 do
        set padded = concat(padded, lower(conv(hex(substr(address, 2 * nth + 1, 2)), 16, 16)), ':');
        set nth = nth + 1;
    end while;

    set zeros = 9;
    while gap = 0 and zeros > 2 do
        set zeros = zeros - 1;
        set gap = locate(concat(repeat(':0', zeros), ':'), padded);
    end while;

    return replace(trim(both ':' from insert(padded, gap, 2 * zeros + 1, '~')), '~', '::');
end
