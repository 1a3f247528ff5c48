models:
  - name: int_outages__day_versions
    description: One row per day with data, for the models that join countries with their cities.
    columns:
      - {name: day, description: "The day, in UTC."}
      - name: version
        description: A text that changes when the day's countries or cities were built again.
