{% macro page_traits() %}
    {{ return({
        'refs': 'ref_count',
        'named_refs': 'ref_with_name_count',
        'reused_refs': 'reuse_count',
        'subrefs': 'subref_count',
        'errors': 'error_count',
    }) }}
{% endmacro %}


{% macro reference_totals(sums, by_wiki) -%}
{%- set grain = 'snapshot, wiki_db' if by_wiki else 'snapshot' -%}
with

totals as (
    select
        {{ grain }},
        {%- if not by_wiki %}
        count(*) as wiki_count,
        {%- endif %}
        {%- for column in ['page_count', 'ref_count', 'template_ref_count', 'error_count'] %}
        cast(sum({{ column }}) as bigint) as {{ column }},
        {%- endfor %}
        {#- A page whose count is unknown is left out of both sides of a ratio. #}
        sum(ref_count) / nullif(sum(pages_counting_refs), 0) as refs_per_page,
        sum(error_count) / nullif(sum(pages_counting_errors), 0) as errors_per_page,
        {%- for trait in page_traits() %}
        sum(pages_with_{{ trait }}) / nullif(sum(pages_counting_{{ trait }}), 0) as share_with_{{ trait }},
        {%- endfor %}
        sum(compared_template_ref_count) / nullif(sum(compared_ref_count), 0) as template_ref_share
    from {{ sums }}
    group by {{ grain }}
)

select
    *,
    lag(snapshot) over history as previous_snapshot
    {%- for column in [
        'page_count', 'ref_count', 'template_ref_count', 'error_count', 'refs_per_page',
        'errors_per_page', 'template_ref_share', 'share_with_refs', 'share_with_named_refs',
        'share_with_reused_refs', 'share_with_subrefs', 'share_with_errors'
    ] %},
    {{ column }} - lag({{ column }}) over history as {{ column }}_change
    {%- endfor %}
from totals
window history as ({{ 'partition by wiki_db ' if by_wiki }}order by snapshot)
{%- endmacro %}
