{{ dump_list(ref('stg_ip_feed__records'), 'client_types', member='client_type') }}
