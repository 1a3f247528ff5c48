macros:
  - name: generate_schema_name
    description: Names schemas as configured (`marts`), without dbt's usual prefix (`main_marts`).
    arguments:
      - {name: custom_schema_name, type: "optional[string]", description: The configured schema.}
      - {name: node, type: any, description: The node being named.}
