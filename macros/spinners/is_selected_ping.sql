{% macro is_selected_ping() -%}
    (
        true
        {%- for column, setting, usual_name in [
            ('channel', 'spinner_channel', 'lower(trim({}))'), ('os_name', 'spinner_system', tideline.system_name('{0}'))
        ] -%}
        {%- set value = var(setting) or 'all' -%}
        {%- set names = ([value] if value is string else value) | map('trim') | map('lower') | list -%}
        {%- if 'all' not in names and '*' not in names %}
        and coalesce({{ usual_name.format(column) }}, '') in (
            {%- for name in names %}{{ usual_name.format(tideline.text_literal(name)) }}{{ ', ' if not loop.last }}{% endfor -%}
        )
        {%- endif -%}
        {%- endfor %}
    )
{%- endmacro %}
