groups:
  - name: theia
    rules:
      - alert: TheiaDown
        expr: up{job="theia"} == 0
        for: 2m
        annotations:
          summary: The daemon does not answer. Run `theia service status`.
      - alert: TheiaNoDesktop
        expr: theia_desktop_up == 0
        for: 5m
        annotations:
          summary: The daemon has no desktop. Run `theia doctor`.
      - alert: TheiaStopped
        expr: theia_stopped == 1
        for: 15m
        annotations:
          summary: Input is stopped. Run `theia resume` when it is safe.
      - alert: TheiaWorkerRestarting
        expr: increase(theia_worker_restarts_total[15m]) > 3
        annotations:
          summary: An engine's worker keeps failing. Run `theia doctor`.
      - alert: TheiaUnknownOutcomes
        expr: sum by (instance) (increase(theia_actions_total{outcome="unknown"}[15m])) > 3
        annotations:
          summary: Actions end without a known outcome. Run `theia history`.
      - alert: TheiaQueueBacklog
        expr: theia_queue_depth > 8
        for: 5m
        annotations:
          summary: Requests are queueing.
