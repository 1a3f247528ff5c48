{{ config(post_hook={'sql': "{{ deliver_ip_records() }}", 'transaction': false}) }}

-- The hook sits here, downstream of the tested marts, so that a failed test stops it.

select * from {{ ref('ip_records') }}  -- noqa: AM04
