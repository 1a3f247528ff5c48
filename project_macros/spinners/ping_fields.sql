{% macro client_uuid(client_id) -%}
    coalesce(
        {{ spelled(
            'try_cast({} as uuid)',
            spark="lower(nullif(regexp_extract(translate({}, '-{{}}', ''), '^([0-9a-fA-F]{{32}})$'), ''))"
        ).format(client_id) }},
        case when trim({{ client_id }}) != '' then md5({{ client_id }}){{ spelled('::uuid', spark='') }} end
    )
{%- endmacro %}


{% macro build_day(build_id) -%}
    {{ parsed_time(extracted(build_id, '^\\s*(\\d{8})'), '%Y%m%d') }}::date
{%- endmacro %}


{% macro channel_name(channel) -%}
    lower(trim({{ channel }}))
{%- endmacro %}


{% macro system_name(os_name) -%}
    case
        when lower(trim({{ os_name }})) in ('windows_nt', 'winnt') then 'windows'
        when lower(trim({{ os_name }})) in ('darwin', 'macos') then 'mac'
        else lower(trim({{ os_name }}))
    end
{%- endmacro %}


{% macro is_from_the_future(build_day, ping_day) -%}
    {#- A day's grace, because a build id is in local time. -#}
    coalesce({{ build_day }} > {{ ping_day }} + 1, false)
{%- endmacro %}
