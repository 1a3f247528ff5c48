models:
  - name: ip_snapshots
    description: >
      One row per accepted snapshot, kept for good. The counts of changes are null for a day that
      could not be compared, because it or the day before was corrected when the other's records and
      files were gone.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [snapshot_date]}
    columns:
      - name: snapshot_date
        data_type: date
        description: The dump's date.
      - name: previous_date
        data_type: date
        description: The snapshot that it is compared with; null for the first.
      - name: record_count
        data_type: bigint
        description: Addresses in the snapshot.
      - name: inserted
        data_type: bigint
        description: Addresses that the snapshot before did not have.
      - name: updated
        data_type: bigint
        description: Addresses with a change in a field that is not ignored.
      - name: removed
        data_type: bigint
        description: Addresses that only the snapshot before had.
      - name: unchanged
        data_type: bigint
        description: Addresses in both, with no change that counts.
      - name: is_kept
        data_type: boolean
        description: Whether `ip_history` still has the day.
