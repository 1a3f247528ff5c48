{% macro versions_model() %}
    {{ return(config.meta_get('versions') or (model.refs[0].name if model.refs else config.meta_require('versions'))) }}
{% endmacro %}


{% macro wanted_versions(sql='', settings=none) -%}
    {%- set column, settings = config.meta_get('partition_by'), settings or config.meta_get('settings') -%}
    {%- set look_back = tideline.stale_markers(sql) | map('last') | map('int') | max | default(0) -%}
    {#- Not through ref(), which has no rows under --empty. -#}
    {%- set name = tideline.versions_model() -%}
    {%- set node = graph.nodes.get('model.' ~ model.package_name ~ '.' ~ name) or graph.nodes.values() | selectattr('name', 'eq', name) | first -%}
    {%- set versions = tideline.relation_of(node) -%}
    {%- if node.config.materialized == 'incremental_partitions' -%}
        {%- set versions = tideline.built_partitions(versions) -%}
    {%- endif -%}
    {%- if config.meta_get('versions_where') -%}
        {%- set versions = '(select * from ' ~ versions ~ ' where ' ~ config.meta_get('versions_where') ~ ')' -%}
    {%- endif -%}
    {%- set version = 'md5(' ~ tideline.text_literal(tojson(settings)) ~ ' || own.version)' if settings else 'own.version' -%}
    (
        {% if look_back -%}
        select
            own.{{ column }},
            md5({{ version }} || {{ tideline.joined('past.' ~ column ~ ' || past.version', '|', order_by='past.' ~ column) }})
                as version
        from {{ versions }} as own
        inner join {{ versions }} as past on past.{{ column }} between own.{{ column }} - {{ look_back }} and own.{{ column }}
        group by own.{{ column }}, own.version
        {%- else -%}
        select {{ column }}, {{ version }}::string as version from {{ versions }} as own where {{ column }} is not null
        {%- endif %}
    )
{%- endmacro %}


{% macro changed_partitions(wanted, built) -%}
    {%- set column = config.meta_get('partition_by') -%}
    select
        {{ column }} as key,
        lower(typeof({{ column }})) = 'date' as is_day,
        wanted.version is not null as is_stale,
        built.version is not null as is_built
    from (select *, true as is_listed from {{ wanted }}) as wanted
    full join {{ built or '(select * from ' ~ wanted ~ ' where false)' }} as built using ({{ column }})
    where {{ 'false' if flags.EMPTY else "is_listed is null or wanted.version != coalesce(built.version, '')" }}
{%- endmacro %}


{% macro record_versions(wanted, built, into, code=none) %}
    {%- set column = config.meta_get('partition_by') -%}
    {%- set versions -%}
        select distinct
            {{ column }},
            coalesce(wanted.version, built.version) as version
            {%- if code %},
            if(wanted.version is null, {{ 'built.code_version' if built else 'null' }}, '{{ code }}') as code_version
            {%- endif %}
        from {{ wanted }} as wanted
        left join {{ built or wanted }} as built using ({{ column }})
        where {{ 'false' if flags.EMPTY else 'coalesce(wanted.version, built.version) is not null' }}
    {%- endset -%}
    {%- do tideline.replace_table(into, versions) -%}
{% endmacro %}


{% macro stored_partitions(wanted, ledger) %}
    {%- set table = load_relation(this) -%}
    {%- if not (table and table.is_table and load_relation(ledger)) %}{{ return([]) }}{% endif -%}
    {%- set column, columns = config.meta_get('partition_by'), tideline.column_types('select * from ' ~ ledger) -%}
    {%- if column not in columns and not tideline.has_partitions() %}{{ return([]) }}{% endif -%}
    {%- if 'code_version' not in columns -%}
        {%- do tideline.replace_table(ledger, "select *, 'unknown' as code_version from " ~ ledger) -%}
    {%- endif -%}
    {%- set kinds -%}
        select distinct
            built.code_version,
            wanted.version is not null as can_be_built,
            wanted.{{ column }} is not null and wanted.version is null as is_gone
        from {{ ledger }} as built
        left join {{ wanted }} as wanted on built.{{ column }} = wanted.{{ column }}
    {%- endset -%}
    {{ return(tideline.query_rows(kinds)) }}
{% endmacro %}


{% macro mark_outdated(wanted, ledger, but_for_code) %}
    {%- set column = config.meta_get('partition_by') -%}
    {%- set marked -%}
        select distinct
            {{ column }},
            if(wanted.version is null or built.code_version = '{{ but_for_code or "" }}', built.version, 'outdated') as version,
            built.code_version
        from {{ ledger }} as built
        left join {{ wanted }} as wanted using ({{ column }})
    {%- endset -%}
    {%- do tideline.replace_table(ledger, marked) -%}
{% endmacro %}


{% macro has_partitions() %}
    {%- set table = load_relation(this) if model.resource_type == 'model' -%}
    {%- if not table or not table.is_table or should_full_refresh() %}{{ return(false) }}{% endif -%}
    {#- Rows that cannot be built again are never dropped for want of a ledger. -#}
    {{ return(config.get('full_refresh') is false or load_relation(tideline.built_partitions(this)) is not none) }}
{% endmacro %}
