exposures:
  - name: serving_database
    label: Serving database
    type: application
    description: >
      The live MariaDB, MySQL or SQLite database in `TIDELINE_SERVING_URL`, where services look
      addresses up. It holds `ip_records` and its child tables.
    owner: &owner {name: tideline}
    depends_on: [ref('serve_ip_records')]

  - name: ip_feed_dashboard
    label: IP feed dashboard
    type: dashboard
    url: http://127.0.0.1:8088/superset/dashboard/ip_feed/
    description: Daily churn, the fields that change, top proxies, risks and countries, deliveries.
    owner: *owner
    depends_on: [ref('published_ip_feed'), ref('deliveries')]

  - name: outages_dashboard
    label: Internet outages dashboard
    type: dashboard
    url: http://127.0.0.1:8088/superset/dashboard/outages/
    description: A country's traffic and city entropy with their expected ranges, and every outage.
    owner: *owner
    depends_on: [ref('published_outages')]

  - name: references_dashboard
    label: Wiki references dashboard
    type: dashboard
    url: http://127.0.0.1:8088/superset/dashboard/references/
    description: Wikis compared, trends, templates, errors and alerts.
    owner: *owner
    depends_on: [ref('published_references')]

  - name: spinners_dashboard
    label: Tab spinners dashboard
    type: dashboard
    url: http://127.0.0.1:8088/superset/dashboard/spinners/
    description: Shares of clients by severity for each build day, with regressions marked.
    owner: *owner
    depends_on: [ref('published_spinners')]
