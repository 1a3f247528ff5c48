{{ dump_list(ref('int_ip_feed__lists'), 'client_types', member='client_type') }}
