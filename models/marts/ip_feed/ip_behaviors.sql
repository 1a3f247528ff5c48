{{ set_members(newest_ip_snapshot(), 'behaviors', member='behavior') }}
