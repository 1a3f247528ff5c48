{{ whole_marts([ref('city_entropy'), ref('outage_signals'), ref('outage_alarms')]) }}
