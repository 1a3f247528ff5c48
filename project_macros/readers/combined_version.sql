{% macro combined_version(files, settings='') -%}
    md5(
        {{ text_literal(settings) }}
        || {{ joined(files ~ '.source_file || ' ~ files ~ '.version', '/', order_by=files ~ '.source_file') }}
    )
{%- endmacro %}
