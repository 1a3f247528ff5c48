{% macro ignored_ip_fields() %}
    {%- set wishes = var('ignored_fields') or [] -%}
    {%- set paths = ip_feed_fields().values() | map(attribute='path') | list -%}
    {%- set ignored = [] -%}
    {%- for wish in ([wishes] if wishes is string else wishes) -%}
        {%- set matches = [] -%}
        {%- for path in paths if (path ~ '.').startswith(wish ~ '.') -%}
            {%- do matches.append(path) -%}
        {%- endfor -%}
        {%- if execute and not matches -%}
            {%- do exceptions.raise_compiler_error(
                "ignored_fields names " ~ wish ~ ", which is no field of the feed. Choose from: "
                ~ paths | sort | join(", ") ~ "."
            ) -%}
        {%- endif -%}
        {%- do ignored.extend(matches) -%}
    {%- endfor -%}
    {{ return(ignored | unique | sort) }}
{% endmacro %}
