{% macro is_selected_ping() -%}
    (
        true
        {%- for column, setting in [('channel', 'spinner_channel'), ('os_name', 'spinner_system')] -%}
        {%- set value = var(setting) or 'all' -%}
        {%- set names = ([value] if value is string else value) | map('trim') | map('lower') | list -%}
        {%- if 'all' not in names and '*' not in names %}
        and coalesce({{ column }}, '') in (
            {%- for name in names -%}
            {%- set literal = tideline.text_literal(name) -%}
            {{ tideline.system_name(literal) if column == 'os_name' else literal }}{{ ', ' if not loop.last }}
            {%- endfor -%}
        )
        {%- endif -%}
        {%- endfor %}
    )
{%- endmacro %}
