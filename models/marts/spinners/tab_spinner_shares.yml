models:
  - name: tab_spinner_shares
    description: >
      One row per build day and band, empty bands included. Clients with no long histogram are in
      a band of their own, `1000 ms or higher`, on the days that have any.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [build_day, band]}
    columns:
      - {name: build_day, data_type: date, description: The date in the build id.}
      - name: band
        data_type: string
        description: The range of a client's longest spinner, such as `50 to 99 ms`.
      - name: band_from_ms
        data_type: integer
        description: The band's lower edge in milliseconds, to sort by.
      - {name: band_count, data_type: bigint, description: Clients in the band.}
      - name: affected_count
        data_type: bigint
        description: "Clients that saw a spinner: the sum of the bands."
      - name: client_count
        data_type: bigint
        description: Distinct clients that sent a ping from that day's builds.
      - {name: band_share, data_type: double, description: The band's share of all clients.}
      - name: band_share_of_affected
        data_type: double
        description: The band's share of the clients that saw a spinner, 0 to 1.
      - name: affected_share
        data_type: double
        description: The share of all clients that saw a spinner, the same in each row of a day.
