{% macro freshness_limits() -%}
    {%- set hours = {'minute': 1 / 60, 'hour': 1, 'day': 24} -%}
    {%- for source in (graph.sources.values() if execute else []) | sort(attribute='name') if source.source_name == 'dumps' %}
    select
        {{ text_literal(source.name) }} as source_name
        {%- for name in ['warn_after', 'error_after'] -%}
        {%- set limit = (source.freshness or {}).get(name) or {} %},
        {{ limit['count'] * hours[limit.period] if limit.get('count') else 'null' }}::double as {{ name }}_hours
        {%- endfor %}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
