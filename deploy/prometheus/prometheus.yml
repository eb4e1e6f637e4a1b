rule_files:
  - alerts.yml

scrape_configs:
  - job_name: theia
    scrape_interval: 15s
    authorization:
      # A copy of $THEIA_HOME/metrics.token beside this file. That token reads nothing else.
      credentials_file: metrics.token
    static_configs:
      - targets: ["127.0.0.1:8734"]
