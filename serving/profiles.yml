# `make serving` fills these variables in from TIDELINE_SERVING_URL.
config:
  send_anonymous_usage_stats: false

tideline_serving:
  target: "{{ env_var('SERVING_ADAPTER', 'mariadb') }}"
  outputs:
    mariadb: &server
      type: mariadb
      server: "{{ env_var('SERVING_HOST', '') }}"
      port: "{{ env_var('SERVING_PORT', '3306') | as_number }}"
      unix_socket: "{{ env_var('SERVING_SOCKET', '') }}"
      schema: "{{ env_var('SERVING_DATABASE') }}"
      username: "{{ env_var('SERVING_USER') }}"
      password: "{{ env_var('DBT_ENV_SECRET_PASSWORD', '') }}"
      charset: utf8mb4
      collation: utf8mb4_bin
    mysql:
      <<: *server
      type: mysql
