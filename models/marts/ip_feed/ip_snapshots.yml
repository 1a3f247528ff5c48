models:
  - name: ip_snapshots
    description: >
      One row per snapshot, kept for good. The counts of changes are null for a day that could not
      be compared, because it or its neighbour changed after the other had been pruned and deleted.
    columns:
      - name: snapshot_date
        description: The dump's date.
      - name: previous_date
        description: The snapshot that it is compared with; null for the first.
      - name: record_count
        description: Addresses in the snapshot.
      - name: inserted
        description: Addresses that the snapshot before did not have.
      - name: updated
        description: Addresses with a change in a field that is not ignored.
      - name: removed
        description: Addresses that only the snapshot before had.
      - name: unchanged
        description: Addresses in both, with no change that counts.
      - name: is_kept
        description: Whether `ip_history` and `ip_changes` still have the day.
