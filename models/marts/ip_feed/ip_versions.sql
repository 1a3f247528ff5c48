{{ config(enabled=var('ip_versions', false)) }}

{{ dump_versions(ref('stg_ip_feed__records')) }}
