{{ set_members(newest_ip_snapshot(), 'services', member='service') }}
