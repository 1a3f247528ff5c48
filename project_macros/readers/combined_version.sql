{% macro combined_version(files, settings='') -%}
    md5(
        {{ tideline.text_literal(settings) }}
        || {{ tideline.joined(files ~ '.source_file || ' ~ files ~ '.version', '/', order_by=files ~ '.source_file') }}
    )
{%- endmacro %}
