{% macro spinner_bands() %}
    {%- set edges = [0, 50, 100, 200, 400, 800, 1000, 2297, 5277, 12124, 27856, 64000] -%}
    {%- set bands = [] -%}
    {%- for low in edges -%}
        {%- set high = none if loop.last else loop.nextitem - 1 -%}
        {%- do bands.append({
            'low': low,
            'condition': 'between ' ~ low ~ ' and ' ~ high if high else '>= ' ~ low,
            'column': 'v_' ~ low ~ 'ms_' ~ ('to_' ~ high ~ 'ms' if high else 'or_higher'),
            'label': low ~ (' to ' ~ high ~ ' ms' if high else ' ms or higher'),
        }) -%}
    {%- endfor -%}
    {{ return(bands) }}
{% endmacro %}
