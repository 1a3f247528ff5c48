{% macro stop_on_problems(sql) -%}
    {#- A statement, so that in a hook the error rolls the model's transaction back. -#}
    select error(string_agg(problem, chr(10) order by problem))
    from (
        select problem from ({{ sql }}) as found where problem is not null order by problem limit 5
    ) as first_problems
    having count(*) > 0
{%- endmacro %}
