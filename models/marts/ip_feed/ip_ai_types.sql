{{ dump_list(ref('int_ip_feed__lists'), 'ai_types', member='ai_type') }}
