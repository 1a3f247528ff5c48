{{ whole_marts([
    ref('tab_spinner_severity'), ref('tab_spinner_shares'), ref('tab_spinner_regressions'),
    ref('tab_spinner_regression_events'), ref('tab_spinner_data_quality'),
]) }}
