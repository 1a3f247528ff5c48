{{ dump_list(ref('stg_ip_feed__records'), 'services', member='service') }}
