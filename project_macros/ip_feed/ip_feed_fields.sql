{% macro ip_feed_fields() %}
    {#- To add a field, see docs/ip-feed.md. -#}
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
        }, 'set']},
    }) }}
{% endmacro %}


{# These enter the hash by their place. Changing the list would rewrite every serving row. #}
{% macro first_ip_feed_columns() %}
    {{ return([
        'organization', 'as_number', 'as_organization', 'infrastructure', 'client_count', 'client_countries',
        'client_spread', 'ai_operator', 'concentration_geohash', 'concentration_city', 'concentration_state',
        'concentration_country', 'concentration_skew', 'concentration_density', 'location_city', 'location_state',
        'location_country', 'proxies', 'behaviors', 'client_types', 'services', 'risks', 'ai_types', 'tunnels',
    ]) }}
{% endmacro %}


{% macro ip_feed_lists() %}
    {%- set lists = [] -%}
    {%- for column, field in ip_feed_fields().items() if field.type is not string %}{% do lists.append(column) %}{% endfor -%}
    {{ return(lists) }}
{% endmacro %}


{% macro ip_feed_compared_columns() %}
    {%- set columns = {} -%}
    {%- for column, field in ip_feed_fields().items() -%}
        {%- set name = field.path if field.path is string else field.path[0] -%}
        {%- do columns.update({name: column if field.type is string else column ~ '_id'}) -%}
    {%- endfor -%}
    {{ return(dict(columns | dictsort)) }}
{% endmacro %}
