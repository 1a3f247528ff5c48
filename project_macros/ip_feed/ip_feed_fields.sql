{% macro ip_feed_fields() %}
    {#- The order is part of the hash: changing it would rewrite every serving row. -#}
    {{ return({
        'organization': {'path': 'organization', 'type': 'text'},
        'as_number': {'path': 'as.number', 'type': 'integer'},
        'as_organization': {'path': 'as.organization', 'type': 'text'},
        'infrastructure': {'path': 'infrastructure', 'type': 'text'},
        'client_count': {'path': 'client.count', 'type': 'integer'},
        'client_countries': {'path': 'client.countries', 'type': 'integer'},
        'client_spread': {'path': 'client.spread', 'type': 'integer'},
        'ai_operator': {'path': 'ai.operator', 'type': 'text'},
        'concentration_geohash': {'path': 'client.concentration.geohash', 'type': 'text'},
        'concentration_city': {'path': 'client.concentration.city', 'type': 'text'},
        'concentration_state': {'path': 'client.concentration.state', 'type': 'text'},
        'concentration_country': {'path': 'client.concentration.country', 'type': 'text'},
        'concentration_skew': {'path': 'client.concentration.skew', 'type': 'number'},
        'concentration_density': {'path': 'client.concentration.density', 'type': 'number'},
        'location_city': {'path': 'location.city', 'type': 'text'},
        'location_state': {'path': 'location.state', 'type': 'text'},
        'location_country': {'path': 'location.country', 'type': 'text'},
        'proxies': {'path': 'client.proxies', 'type': ['text']},
        'behaviors': {'path': 'client.behaviors', 'type': ['text']},
        'client_types': {'path': 'client.types', 'type': ['text']},
        'services': {'path': 'services', 'type': ['text']},
        'risks': {'path': 'risks', 'type': ['text']},
        'ai_types': {'path': 'ai.types', 'type': ['text']},
        'tunnels': {'path': 'tunnels', 'type': [{
            'type': 'text',
            'operator': 'text',
            'anonymous': 'boolean',
            'entries': ['text'],
            'exits': ['text'],
        }]},
    }) }}
{% endmacro %}


{% macro ip_feed_line_fields() %}
    {%- set fields = {
        'address': {'path': 'ip', 'type': 'text'},
        'network': {'path': 'network', 'type': 'text'},
    } -%}
    {%- do fields.update(ip_feed_fields()) -%}
    {{ return(fields) }}
{% endmacro %}


{% macro compared_ip_columns() %}
    {%- set columns = {} -%}
    {%- for column, field in ip_feed_fields().items() -%}
        {%- do columns.update({field.path: column if field.type is string else column ~ '_id'}) -%}
    {%- endfor -%}
    {{ return(columns) }}
{% endmacro %}
