run_failure:
  grace: 1s
  orphan_grace: 2s
  idle_timeout: 3s
  late_window: 4s
  wait_window: 5s
  max_run_duration: 6s
  max_calls_per_run: 7
  memory_limit_mib: 8
  storage: file_storage/runs
  metadata_keys: [x-tenant]
  metadata_cardinality_limit: 9
  run_id: ['span.attributes["workflow.id"]']
  ignore: ['span.name == "chat title-generator"']
  shell: all
  check_commands: ['^just ci']
  hidden_targets: same_tool
  annotate: failures
  mark_errors: true
  copy_attributes: [app.entry_source]
  verdict_time: auto
  max_evidence: 10
  max_trajectory: 11
  excerpts: true
  omit_agent_names: true
  tools:
    - name: create_*
      effect: write
      target: [title, space.key]
      group: documents
      once: true
      failed_when: ['span.attributes["app.code"] > 0']
      ok_when: ['span.attributes["app.code"] == 409']
      tolerate_when: ['span.attributes["app.code"] == 404']
      tolerate_after: [transfer_to_human]
      excerpts: false
