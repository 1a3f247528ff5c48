{% materialization alerts, default %}
    {%- if not flags.EMPTY -%}
        {%- do tideline.announce(sql, model.name, is_model=true, newest_day=tideline.newest_day_of(config.meta_get('days'))) -%}
    {%- endif -%}
    {%- do store_raw_result('main', message='OK', code='ALERTS', rows_affected=none) -%}
    {{ return({'relations': []}) }}
{% endmaterialization %}
