{% macro parsed_time(text, format) -%}
    {%- set java = namespace(format=format) -%}
    {%- for letter, field in {'Y': 'yyyy', 'm': 'M', 'd': 'd', 'H': 'H', 'M': 'm', 'S': 's'}.items() -%}
        {#- Without separators, Java needs to know that a field has two digits. -#}
        {%- set width = 1 if letter == 'Y' or '.' in format or 'b' in format | lower else 2 -%}
        {%- set java.format = java.format.replace('%' ~ letter, field * width) -%}
    {%- endfor -%}
    {%- set java.format = java.format.replace('%b', 'MMM').replace('%B', 'MMMM') -%}
    {{ tideline.spelled(
        "try_strptime(" ~ text ~ ", '" ~ format ~ "')",
        spark="try_to_timestamp(" ~ text ~ ", '" ~ java.format ~ "')"
    ) }}
{%- endmacro %}
