{% macro client_uuid(client_id) -%}
    coalesce(
        try_cast({{ client_id }} as uuid),
        case when trim({{ client_id }}) != '' then md5({{ client_id }})::uuid end
    )
{%- endmacro %}


{% macro build_day(build_id) -%}
    try_strptime(regexp_extract({{ build_id }}, '^\s*(\d{8})', 1), '%Y%m%d')::date
{%- endmacro %}


{% macro system_name(os_name) -%}
    case
        when lower(trim({{ os_name }})) in ('windows_nt', 'winnt') then 'windows'
        when lower(trim({{ os_name }})) in ('darwin', 'macos') then 'mac'
        else lower(trim({{ os_name }}))
    end
{%- endmacro %}


{% macro is_from_the_future() -%}
    {#- A day's grace, because a build id is in local time. -#}
    coalesce(build_day > ping_day + 1, false)
{%- endmacro %}
