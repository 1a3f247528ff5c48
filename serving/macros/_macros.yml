version: 2

macros:
  - name: set_as_json
    description: One of the lists of the row `records` as a JSON array, which is empty for no list.
    arguments:
      - {name: list_name, type: string, description: "The list, such as `proxies`."}
      - {name: member, type: string, description: The child table's column to collect.}
