{% macro is_selected_ping(channel, os_name) -%}
    (
        {{ is_named_by('spinner_channel', channel, channel_name) }}
        and {{ is_named_by('spinner_system', os_name, system_name) }}
    )
{%- endmacro %}


{% macro is_named_by(setting, column, usual_name) -%}
    {%- set names = chosen_names(setting) | map('lower') | list -%}
    {%- if 'all' in names or '*' in names -%}
        true
    {%- else -%}
        coalesce({{ usual_name(column) }}, '') in (
            {%- for name in names %}{{ usual_name(text_literal(name)) }}{{ ', ' if not loop.last }}{% endfor -%}
        )
    {%- endif -%}
{%- endmacro %}


{% macro chosen_names(setting) %}
    {%- set value = var(setting) or 'all' -%}
    {{ return(([value] if value is string else value) | map('trim') | list) }}
{% endmacro %}
