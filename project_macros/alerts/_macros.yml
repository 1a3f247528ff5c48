macros:
  - name: as_alerts
    description: Gives rows all the columns of an alert, so that several kinds fit in one union.
    arguments:
      - {name: rows, type: string, description: A table or CTE with a column `message`.}
      - {name: kind, type: string, description: Their kind.}
      - {name: subject, type: string, description: SQL for what each is about.}
      - {name: first_day, type: string, description: SQL for its first day.}
      - {name: last_day, type: string, description: SQL for its last day so far.}
      - {name: is_open, type: string, description: SQL for whether it still holds.}
      - {name: severity, type: string, description: "`warn` or `error`."}
      - {name: announce_end, type: bool, description: Whether its end is announced too.}

  - name: country_label
    description: A country's name with its code, or the code alone if it has no name.
    arguments:
      - {name: name, type: column, description: Its name.}
      - {name: code, type: column, description: Its code.}

  - name: freshness_limits
    description: A row for each source of dumps, with the limits of its `freshness` in hours.

  - name: overdue_files
    description: >
      A message if a source's newest file was written longer ago than its freshness allows. The
      date in its name does not count, so loading old dumps raises no alert.
    arguments:
      - {name: files, type: relation, description: The source's files.}
      - {name: folder, type: string, description: The source's folder.}

  - name: overlapping_files
    description: A message if the newest files replaced earlier ones, or added to what those covered.
    arguments:
      - {name: counted_files, type: relation, description: A model made by `counted_files`.}
      - {name: folder, type: string, description: The source's folder.}
