name: tideline_serving
version: "0.1.0"
config-version: 2
profile: tideline_serving

models:
  tideline_serving:
    +materialized: live_view
