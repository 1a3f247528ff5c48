{% macro world_level(usual, period) -%}
    {%- set level = 'case when ' ~ usual ~ ' >= 30 then view_count / ' ~ usual ~ ' end' -%}
    {%- set world = 'over (partition by ' ~ period ~ ')' -%}
    {%- set typical -%}
        case
            when count({{ level }}) {{ world }} >= 8 then {{ tideline.quantile(level, 0.5) }} {{ world }}
            when count({{ level }}) {{ world }} >= 4 then {{ tideline.quantile(level, 0.7) }} {{ world }}
            when count({{ level }}) {{ world }} >= 2 then max({{ level }}) {{ world }}
        end
    {%- endset -%}
    case
        when view_count is null or {{ typical }} < 0.15 then 0
        when {{ typical }} < 0.8 then {{ typical }}
        else 1
    end
{%- endmacro %}
