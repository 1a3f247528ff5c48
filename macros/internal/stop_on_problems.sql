{% macro stop_on_problems(sql) -%}
    {#- A statement, so that in a hook the error rolls the model's transaction back. -#}
    select case when problems is not null then {{ tideline.fail('problems') }} end::string
    from (
        select {{ tideline.joined('problem', '\n', order_by='problem') }} as problems
        from (
            select problem from ({{ sql }}) as found where problem is not null order by problem limit 5
        ) as first_problems
    ) as all_problems
{%- endmacro %}
