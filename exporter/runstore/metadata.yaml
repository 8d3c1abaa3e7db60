type: run_store
display_name: Run Store Exporter
description: Keeps the latest verdict of each agent run in SQLite, and serves an HTTP API and a triage page.

status:
  disable_codecov_badge: true
  class: exporter
  stability:
    alpha: [traces]

tests:
  # The generated test would leave a database in the source tree. See TestLifecycle.
  skip_lifecycle: true

sending_queue:
  support: omitted
  rationale: A verdict is acknowledged only once it is on disk.
