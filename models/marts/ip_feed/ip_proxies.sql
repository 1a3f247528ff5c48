{{ set_members(newest_ip_snapshot(), 'proxies', member='proxy') }}
