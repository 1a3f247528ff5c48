{% macro world_level(period) -%}
    {%- set the = outage_constants() -%}
    {%- set level = 'case when usual_views >= ' ~ the.min_witness_views ~ ' then view_count / usual_views end' -%}
    {%- set world = 'over (partition by ' ~ period ~ ')' -%}
    {%- set healthy = tideline.spelled(
        'quantile_disc({0}, {1}) {2}', spark='percentile_disc({1}) within group (order by {0}) {2}'
    ).format(level, the.healthy_rank, world) -%}
    case
        when view_count is null then 0
        when count({{ level }}) {{ world }} < 2 or {{ healthy }} >= {{ the.whole_coverage }} then 1
        when {{ healthy }} >= {{ the.min_coverage }} then {{ healthy }}
        else 0
    end
{%- endmacro %}
