models:
  - name: stg_ip_feed__days
    description: >
      One row per day that the feed has had: which files make it up, and whether its records are to
      be held. A day whose `version` differs from the staged one is staged again, whole.
    columns:
      - name: snapshot_date
        description: The dump's date.
      - name: version
        description: >
          JSON with the day's parts, a checksum over them, and whether its records are held.
      - name: files
        description: >
          The files to read if the day is staged; null if its records are not to be held.
      - name: missing_part
        description: A deleted part of a day that has changed, which fails the model.
