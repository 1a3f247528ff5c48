{{ set_members(newest_ip_snapshot(), 'ai_types', member='ai_type') }}
