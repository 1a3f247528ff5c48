macros:
  - name: stale_partitions
    description: >
      Makes the calling model incremental by partition, and gives the rows of `versions` that it
      has yet to build; the model selects those partitions alone. In the same transaction, hooks
      drop the partitions whose version changed or that `versions` no longer lists, and record
      what was built. A partition whose version is null is left as it is. So a model catches up
      correctly after any failed, skipped or partial run, and a partition may have no rows.
    arguments: &partition_arguments
      - {name: column, type: string, description: "The partition column, in both models."}
      - name: versions
        type: string
        description: >
          The name of a model with one row per partition and a text column `version`, which
          changes whenever the partition's input does.

  - name: stale_partitions_query
    description: As `stale_partitions`, but gives the query, or none before there is a warehouse.
    arguments: *partition_arguments

  - name: built_partitions
    description: >
      The table `<model>__partitions`, which holds the `version` of each partition that a model
      has built. Downstream versions derive from it.
    arguments:
      - {name: model_relation, type: relation, description: A model that is incremental by partition.}

  - name: drop_stale_partitions
    description: Pre-hook of `stale_partitions`.
    arguments: &hook_arguments
      - {name: column, type: string, description: The partition column.}
      - {name: wanted, type: relation, description: The versions model.}

  - name: record_partitions
    description: Post-hook of `stale_partitions`.
    arguments: *hook_arguments
