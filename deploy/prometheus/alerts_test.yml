# promtool test rules alerts_test.yml
rule_files:
  - alerts.yml

tests:
  - name: a daemon in trouble
    interval: 1m
    input_series:
      - { series: 'up{job="theia"}', values: 0x20 }
      - { series: theia_desktop_up, values: 0x20 }
      - { series: theia_stopped, values: 1x20 }
      - { series: 'theia_worker_restarts_total{engine="ocr"}', values: 0+1x20 }
      - { series: 'theia_actions_total{instance="a",outcome="unknown"}', values: 0+1x20 }
      - { series: 'theia_queue_depth{queue="input"}', values: 20x20 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="TheiaDown"}', value: 1 }
          - { labels: '{alertname="TheiaNoDesktop"}', value: 1 }
          - { labels: '{alertname="TheiaStopped"}', value: 1 }
          - { labels: '{alertname="TheiaWorkerRestarting"}', value: 1 }
          - { labels: '{alertname="TheiaUnknownOutcomes"}', value: 1 }
          - { labels: '{alertname="TheiaQueueBacklog"}', value: 1 }

  - name: a busy daemon with one brief fault
    interval: 1m
    input_series:
      - { series: 'up{job="theia"}', values: 1x18 0 1 }
      - { series: theia_desktop_up, values: 1x17 0x2 }
      - { series: theia_stopped, values: 0x15 1x4 }
      - { series: 'theia_worker_restarts_total{engine="ocr"}', values: 0x15 1x4 }
      - { series: 'theia_actions_total{instance="a",outcome="delivered"}', values: 0+90x20 }
      - { series: 'theia_queue_depth{queue="input"}', values: 2x20 }
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 20m
        exp_samples: []
