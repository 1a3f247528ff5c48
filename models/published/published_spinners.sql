{{ whole_marts([
    'tab_spinner_severity', 'tab_spinner_shares', 'tab_spinner_regressions',
    'tab_spinner_data_quality'
]) }}
