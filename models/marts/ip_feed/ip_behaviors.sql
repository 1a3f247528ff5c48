{{ dump_list(ref('int_ip_feed__lists'), 'behaviors', member='behavior') }}
