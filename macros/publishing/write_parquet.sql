{% macro write_parquet(relation, row_filter, path) %}
    {#- Without bloom filters and large dictionaries, a write takes a sixth less time. -#}
    {%- do run_query(
        "copy (select * from " ~ relation ~ " where " ~ row_filter ~ ") to " ~ text_literal(path)
        ~ " (format parquet, use_tmp_file false, write_bloom_filter false, dictionary_size_limit 2048)"
    ) -%}
{% endmacro %}
