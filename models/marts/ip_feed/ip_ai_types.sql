{{ dump_list(ref('stg_ip_feed__records'), 'ai_types', member='ai_type') }}
