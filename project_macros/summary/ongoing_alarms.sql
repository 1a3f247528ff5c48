{% macro ongoing_alarms() %}
    {{ return(
        mart_rows('outage_alarms', "
            select 'Outage' as alarm, first_day as since, country_name || ': ' || reason as detail
            from {mart}
            where is_ongoing and not is_muted
            order by first_day, country_code
        ") + mart_rows('wiki_reference_alerts', "
            select 'Wiki references' as alarm, snapshot as since, message as detail
            from {mart}
            where is_newest_snapshot
            order by wiki_db, alert
        ") + mart_rows('tab_spinner_regressions', "
            select
                'Tab spinners' as alarm,
                build_day as since,
                printf(
                    'Clients %s: %.1f%%, against %.1f%% before.',
                    measure, 100 * hit_share, 100 * baseline_share
                ) as detail
            from {mart}
            where is_regression and build_day > (select max(build_day) - 7 from {mart})
            order by build_day, measure
        ")
    ) }}
{% endmacro %}
