models:
  - name: tab_spinner_severity
    description: >
      One row per build day in the window. A client's severity is the highest bucket edge with a
      hit, over both histograms and all its pings from that day's builds.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [build_day]}
    columns:
      - {name: build_day, data_type: date, description: The date in the build id.}
      - name: client_count
        data_type: bigint
        description: Distinct clients that sent a ping from that day's builds.
      - name: v_0ms_to_49ms
        data_type: bigint
        description: Clients whose longest spinner was 0 to 49 ms.
      - name: v_50ms_to_99ms
        data_type: bigint
        description: Clients whose longest spinner was 50 to 99 ms.
      - name: v_100ms_to_199ms
        data_type: bigint
        description: Clients whose longest spinner was 100 to 199 ms.
      - name: v_200ms_to_399ms
        data_type: bigint
        description: Clients whose longest spinner was 200 to 399 ms.
      - name: v_400ms_to_799ms
        data_type: bigint
        description: Clients whose longest spinner was 400 to 799 ms.
      - name: v_800ms_to_999ms
        data_type: bigint
        description: Clients whose longest spinner was 800 to 999 ms.
      - name: v_1000ms_to_2296ms
        data_type: bigint
        description: >
          Clients whose longest spinner was 1000 to 2296 ms, and those of `open_ended_count`.
      - name: v_2297ms_to_5276ms
        data_type: bigint
        description: Clients whose longest spinner was 2297 to 5276 ms.
      - name: v_5277ms_to_12123ms
        data_type: bigint
        description: Clients whose longest spinner was 5277 to 12123 ms.
      - name: v_12124ms_to_27855ms
        data_type: bigint
        description: Clients whose longest spinner was 12124 to 27855 ms.
      - name: v_27856ms_to_63999ms
        data_type: bigint
        description: Clients whose longest spinner was 27856 to 63999 ms.
      - name: v_64000ms_or_higher
        data_type: bigint
        description: Clients whose longest spinner was 64000 ms or more.
      - name: affected_count
        data_type: bigint
        description: "Clients that saw a spinner: the sum of the bands."
      - name: open_ended_count
        data_type: bigint
        description: >
          The clients in `v_1000ms_to_2296ms` that sent no long histogram, as current Firefox does
          not. Their spinner took a second or more, and may have been much longer.
      - {name: channel, data_type: string, description: '{{ doc("spinners__channel") }}'}
      - {name: system, data_type: string, description: '{{ doc("spinners__system") }}'}
