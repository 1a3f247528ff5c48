{% macro ip_parse_recipe() %}
    {{- return(local_md5(tojson([ip_feed_fields(), ignored_ip_fields()]))[:12]) -}}
{% endmacro %}
