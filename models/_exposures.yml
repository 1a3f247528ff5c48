exposures:
  - name: serving_database
    label: Serving database
    type: application
    description: >
      The live MariaDB, MySQL, PostgreSQL or SQLite database in `TIDELINE_SERVING_URL`, where services
      look addresses up. It holds `ip_records` and its child tables.
    owner: &owner {name: tideline}
    depends_on: [ref('serve_ip_records')]

  - name: status_dashboard
    label: Status dashboard
    type: dashboard
    url: http://127.0.0.1:8088/superset/dashboard/status/
    description: Whether all is well, by open alerts, each source's freshness and each delivery.
    owner: *owner
    depends_on: [ref('alerts'), ref('source_freshness'), ref('deliveries')]

  - name: ip_feed_dashboard
    label: IP feed dashboard
    type: dashboard
    url: http://127.0.0.1:8088/superset/dashboard/ip_feed/
    description: >
      One address's history and what changed in it; daily churn, the top fields, proxies, risks and
      countries, and deliveries.
    owner: *owner
    depends_on: [ref('published_ip_feed'), ref('deliveries')]

  - name: outages_dashboard
    label: Internet outages dashboard
    type: dashboard
    url: http://127.0.0.1:8088/superset/dashboard/outages/
    description: One country's days, cities and hours against their usual level, and every outage.
    owner: *owner
    depends_on: [ref('published_outages')]

  - name: references_dashboard
    label: Wiki references dashboard
    type: dashboard
    url: http://127.0.0.1:8088/superset/dashboard/references/
    description: Alerts, the errors that rose, and wikis side by side in trends, errors and templates.
    owner: *owner
    depends_on: [ref('published_references')]

  - name: spinners_dashboard
    label: Tab spinners dashboard
    type: dashboard
    url: http://127.0.0.1:8088/superset/dashboard/spinners/
    description: Each regression as one event, and shares of clients by severity for each build day.
    owner: *owner
    depends_on: [ref('published_spinners')]
