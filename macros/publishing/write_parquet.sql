{% macro write_parquet(relation, row_filter, path) %}
    {#- Bloom filters and dictionaries of unique values take a quarter of the time of a default write. -#}
    {%- do run_query(
        "copy (select * from " ~ relation ~ " where " ~ row_filter ~ ") to " ~ text_literal(path)
        ~ " (format parquet, use_tmp_file false, write_bloom_filter false, dictionary_size_limit 2048)"
    ) -%}
{% endmacro %}
