{{ dump_list(ref('int_ip_feed__lists'), 'risks', member='risk') }}
