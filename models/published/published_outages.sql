{{ whole_marts(['city_entropy', 'outage_signals', 'outage_alarms']) }}
