{{ dump_list(ref('stg_ip_feed__records'), 'behaviors', member='behavior') }}
