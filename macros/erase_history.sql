{% macro erase_history(dump, confirm=false) %}
    {% do print(tideline.dump_books('erase', ref(dump), is_confirmed=confirm is true)) %}
{% endmacro %}
