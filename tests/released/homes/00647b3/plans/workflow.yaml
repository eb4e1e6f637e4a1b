version: 1
max_duration_ms: 100000
stages:
  - window: Contact
    targets:
      - {id: email, description: Email field}
    steps:
      - {action: click, target_id: email}
      - {action: type, text: 007}
  - window: Contact
    static_screen: no
    steps:
      - {action: wait, duration_ms: 10}
      - {action: click, target: Next button}
