{% macro withdraw(source, day=none, file=none, undo=false) %}
    {% if (day is none) == (file is none) %}
        {% do exceptions.raise_compiler_error("withdraw takes either a day or a file.") %}
    {% endif %}
    {% set files = ref('stg_' ~ source ~ '__files') %}
    {% set chosen %}
        {% if file is none %}
            {{ tideline.date_in_path('file_name') }} = {{ tideline.date_in_path(tideline.text_literal(day)) }}
        {% else %}
            {{ tideline.text_literal(file) }} in (source_file, file_name)
        {% endif %}
    {% endset %}

    {% set names = tideline.query_rows("select file_name from " ~ files ~ " where " ~ chosen)
        | map(attribute='file_name') | sort %}
    {% if not names %}
        {% do exceptions.raise_compiler_error(
            source ~ " has never had a file for " ~ (day or file) ~ ". Its files are listed in " ~ files ~ "."
        ) %}
    {% endif %}

    {% set marked %}
        select
            * except (is_withdrawn, version),
            if({{ chosen }}, {{ not undo }}, is_withdrawn) as is_withdrawn,
            if({{ chosen }}, {{ 'null' if undo else "'withdrawn'" }}, version) as version
        from {{ files }}
    {% endset %}
    {% do tideline.replace_table(files, marked) %}
    {% do adapter.commit() %}
    {% do log(
        ("Restored " if undo else "Withdrew ") ~ names | join(", ") ~ ". It takes effect in the next dbt build.",
        info=true
    ) %}
{% endmacro %}
