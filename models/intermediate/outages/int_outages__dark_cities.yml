models:
  - name: int_outages__dark_cities
    description: One row per city that was dark on the day of an onset.
    columns:
      - {name: day, description: "The day, in UTC."}
      - {name: country_code, description: The country's code. `NA` is Namibia.}
      - name: subdivision
        description: >
          The city's state or province; empty while the country's cities go by name alone.
      - {name: city, description: The city's name.}
      - {name: city_name, description: "The name, with the subdivision if another city shares it."}
      - {name: usual_views, description: The city's usual views in a whole day.}
