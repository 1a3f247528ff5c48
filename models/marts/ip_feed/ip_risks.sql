{{ set_members(newest_ip_snapshot(), 'risks', member='risk') }}
