macros:
  - name: day_before
    description: >
      The dump's previous day and what has changed since, as `deliver` takes them. None if that day is
      not kept, or the model does more than pick some of the dump's columns.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The dump's declaration.}
      - {name: relation, type: relation, description: The dump's model.}
      - {name: columns, type: any, description: The names of the delivered model's columns.}

  - name: light_changes
    description: The columns that changed in many records on a day, and the records that changed in no other.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The dump's declaration.}
      - {name: relation, type: relation, description: The dump's model.}
      - {name: date, type: any, description: The day's date.}

  - name: only_picks_columns
    description: >
      A condition that holds if a view has every row of a relation, and no column that is computed or
      renamed. Other such views may lie between them.
    docs: {show: false}
    arguments:
      - {name: view, type: relation, description: The model to judge.}
      - {name: relation, type: relation, description: The model that it is built from.}
