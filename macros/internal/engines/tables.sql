{% macro being_built() %}
    {{ return(draft_of(this) if tideline.on_spark() else this) }}
{% endmacro %}


{% macro replace_table(relation, sql) %}
    {%- if tideline.on_spark() -%}
        {%- do write_draft(relation, sql) -%}
        {%- do adopt_draft(relation) -%}
    {%- else -%}
        {%- call statement('replace') %}create or replace table {{ relation }} as {{ sql }}{% endcall -%}
    {%- endif -%}
{% endmacro %}
