{{ set_members(newest_ip_snapshot(), 'client_types', member='client_type') }}
