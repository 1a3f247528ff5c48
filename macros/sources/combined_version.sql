{% macro combined_version(files, settings='') -%}
    md5(
        {{ tideline.text_literal(settings) }}
        || string_agg({{ files }}.source_file || {{ files }}.version, '/' order by {{ files }}.source_file)
    )
{%- endmacro %}
