{{ config(post_hook={'sql': "{{ deliver_dump(table='ip_records') }}", 'transaction': false}) }}

-- The hook sits here, downstream of the tested marts, so that a failed test stops it.

-- depends_on: {{ ref('ip_snapshots') }}
{% for list in ip_feed_lists() %}
-- depends_on: {{ ref('ip_' ~ list) }}
{% endfor %}

select * from {{ ref('ip_records') }}  -- noqa: AM04
