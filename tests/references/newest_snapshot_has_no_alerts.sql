{% set findings %}
    select message from {{ ref('wiki_reference_alerts') }} where is_newest_snapshot
{% endset %}
{{ warn_with_messages(findings) }}
