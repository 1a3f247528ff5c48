{% macro world_level(seen, usual, period) -%}
    {%- set the = outage_constants() -%}
    {%- set level = 'case when {0} >= {1} then {2} / {0} end'.format(usual, the.min_witness_views, seen) -%}
    {%- set world = 'over (partition by ' ~ period ~ ')' -%}
    {%- set healthy = tideline.spelled(
        'quantile_disc({0}, {1}) {2}', spark='percentile_disc({1}) within group (order by {0}) {2}'
    ).format(level, the.healthy_rank, world) -%}
    case
        when {{ seen }} is null then 0
        when count({{ level }}) {{ world }} < 2 or {{ healthy }} >= {{ the.whole_coverage }} then 1
        when {{ healthy }} >= {{ the.min_coverage }} then {{ healthy }}
        else 0
    end
{%- endmacro %}
