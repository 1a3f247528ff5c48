{% macro utc_timestamp(text, is_date=false) -%}
    {%- if tideline.on_spark() %}{{ return(spark_utc_timestamp(text)) }}{% endif -%}
    {{ 'as_midnight' if is_date else 'as_timestamp' }}({{ text }})
{%- endmacro %}
