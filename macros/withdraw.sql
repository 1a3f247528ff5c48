{% macro withdraw(source, day=none, file=none, undo=false) %}
    {% if (day is none) == (file is none) %}
        {% do exceptions.raise_compiler_error("withdraw takes either a day or a file.") %}
    {% endif %}
    {% set files = ref('stg_' ~ source ~ '__files') %}
    {% do log(tideline.dump_books('withdraw', files, day=day, file=file, undo=undo), info=true) %}
{% endmacro %}
