models:
  - name: int_outages__silent_cities
    description: >
      One row per city that had no views on the day when an alarm began, and yet was not judged dark.
    columns:
      - {name: day, description: "The day, in UTC."}
      - {name: country_code, description: The country's code. `NA` is Namibia.}
      - name: subdivision
        description: >
          The city's state or province; empty while the country's cities go by name alone.
      - {name: city, description: The city's name.}
      - {name: usual_views, description: The city's usual views in a whole day.}
      - {name: silent_since, description: The first of the city's days in a row without views.}
      - {name: back_on, description: The next day on which it had views; null until then.}
