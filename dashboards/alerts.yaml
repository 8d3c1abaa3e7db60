# Prometheus rules for runfailure. docs/alerts.md has a runbook for each alert.
groups:
  - name: runfailure-agents
    rules:
      # What each counter gained in 30 minutes, less what revisions took back.
      # The label "twin" only keeps "or" from hiding the second half.
      # The sums keep your dimensions, and drop the labels that tell collectors apart.
      # If your scrape config adds more of those, list them too.
      - record: agent:runfailure_runs:net30m
        expr: |
          clamp_min(round(sum without (
            twin, reason, reply,
            job, instance, exported_job, exported_instance, pod, node, otel_scope_name, otel_scope_version, otel_metric_overflow
          ) (
            increase(runfailure_runs_total{verdict!="waiting"}[30m])
            or label_replace(-increase(runfailure_runs_retracted_total{verdict!="waiting"}[30m]), "twin", "retracted", "", "")
          )), 0)
      - record: agent:runfailure_finished_runs:net30m
        expr: sum without (verdict, silent) (agent:runfailure_runs:net30m)
      - record: agent:runfailure_failed_runs:net30m
        expr: sum without (verdict, silent) (agent:runfailure_runs:net30m{verdict="failed"}) or 0 * agent:runfailure_finished_runs:net30m
      # A new version is compared with those before it.
      - record: agent:runfailure_failed_runs:share1d
        expr: |
          sum without (service_version) (sum_over_time(agent:runfailure_failed_runs:net30m[1d]))
            / (sum without (service_version) (sum_over_time(agent:runfailure_finished_runs:net30m[1d])) > 0)
      - record: agent:runfailure_silent_runs:net30m
        expr: |
          clamp_min(round(sum without (
            twin, verdict, reason, silent, reply,
            job, instance, exported_job, exported_instance, pod, node, otel_scope_name, otel_scope_version, otel_metric_overflow
          ) (
            increase(runfailure_runs_total{verdict="failed", silent="true", reply!="admits"}[30m])
            or label_replace(-increase(runfailure_runs_retracted_total{verdict="failed", silent="true", reply!="admits"}[30m]), "twin", "retracted", "", "")
          )), 0)
      - record: tool:runfailure_duplicate_writes:net30m
        expr: |
          round(sum without (
            twin, certain,
            job, instance, exported_job, exported_instance, pod, node, otel_scope_name, otel_scope_version, otel_metric_overflow
          ) (
            increase(runfailure_tool_duplicates_total{certain="true"}[30m])
            or label_replace(-increase(runfailure_tool_duplicates_retracted_total{certain="true"}[30m]), "twin", "retracted", "", "")
          ))
      - record: tool:runfailure_uncertain_writes:net30m
        expr: |
          round(sum without (
            twin, outcome,
            job, instance, exported_job, exported_instance, pod, node, otel_scope_name, otel_scope_version, otel_metric_overflow
          ) (
            increase(runfailure_tool_calls_total{outcome="uncertain"}[30m])
            or label_replace(-increase(runfailure_tool_calls_retracted_total{outcome="uncertain"}[30m]), "twin", "retracted", "", "")
          ))
      - record: model:runfailure_llm_calls:net30m
        expr: |
          clamp_min(round(sum without (
            twin, gen_ai_agent_name,
            job, instance, exported_job, exported_instance, pod, node, otel_scope_name, otel_scope_version, otel_metric_overflow
          ) (
            increase(runfailure_llm_calls_total[30m])
            or label_replace(-increase(runfailure_llm_calls_retracted_total[30m]), "twin", "retracted", "", "")
          )), 0)

      - alert: AgentRunsFailing
        expr: agent:runfailure_failed_runs:net30m / (agent:runfailure_finished_runs:net30m >= 20) > 0.2
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value | humanizePercentage }} of the runs of {{ $labels.service_name }}{{ with $labels.gen_ai_agent_name }}/{{ . }}{{ end }} failed"
          runbook: docs/alerts.md#agentrunsfailing

      # The square root asks for five standard deviations, so that a few unlucky runs page nobody.
      - alert: AgentFailureShareJumped
        expr: |
          (sum without (service_version) (agent:runfailure_failed_runs:net30m) >= 6)
            / (sum without (service_version) (agent:runfailure_finished_runs:net30m) >= 20)
            > 2 * agent:runfailure_failed_runs:share1d offset 30m
            > 0.05 + agent:runfailure_failed_runs:share1d offset 30m
            > agent:runfailure_failed_runs:share1d offset 30m + 5 * sqrt(
              agent:runfailure_failed_runs:share1d offset 30m / sum without (service_version) (agent:runfailure_finished_runs:net30m))
          and sum without (service_version) (max_over_time(agent:runfailure_finished_runs:net30m[1d] offset 30m)) >= 20
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value | humanizePercentage }} of the runs of {{ $labels.service_name }}{{ with $labels.gen_ai_agent_name }}/{{ . }}{{ end }} failed, over twice the usual share"
          runbook: docs/alerts.md#agentfailuresharejumped

      - alert: AgentFailingSilently
        expr: (agent:runfailure_silent_runs:net30m >= 3) / (agent:runfailure_finished_runs:net30m >= 20) > 0.05
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the runs of {{ $labels.service_name }}{{ with $labels.gen_ai_agent_name }}/{{ . }}{{ end }} failed and reported no error"
          runbook: docs/alerts.md#agentfailingsilently

      - alert: AgentDuplicateWrite
        expr: tool:runfailure_duplicate_writes:net30m >= 1
        # Longer than late_window, in which a late span can still take it back.
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.service_name }} repeated {{ $labels.gen_ai_tool_name }} on the same target"
          runbook: docs/alerts.md#agentduplicatewrite

      - alert: AgentUncertainWrites
        expr: tool:runfailure_uncertain_writes:net30m >= 5
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} calls of {{ $labels.gen_ai_tool_name }} by {{ $labels.service_name }} may or may not have happened"
          runbook: docs/alerts.md#agentuncertainwrites

      - alert: AgentLLMErrors
        expr: |
          sum without (outcome) (model:runfailure_llm_calls:net30m{outcome="error"})
            / (sum without (outcome) (model:runfailure_llm_calls:net30m) >= 50) > 0.2
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the calls from {{ $labels.service_name }} to {{ $labels.gen_ai_request_model }} failed"
          runbook: docs/alerts.md#agentllmerrors

      - alert: AgentRunsUnknown
        expr: |
          sum without (verdict, silent) (agent:runfailure_runs:net30m{verdict="unknown"})
            / (agent:runfailure_finished_runs:net30m >= 20) > 0.25
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the runs of {{ $labels.service_name }}{{ with $labels.gen_ai_agent_name }}/{{ . }}{{ end }} could not be judged"
          runbook: docs/alerts.md#agentrunsunknown

  # These read the collector's own metrics, whose names end in _total or not,
  # depending on how its telemetry is set up.
  - name: runfailure-collector
    rules:
      - alert: RunfailureEvictingRuns
        expr: |
          sum by (job, instance) (increase({__name__=~"otelcol_processor_run_failure_evictions(_total)?", state!="ended"}[30m])) >= 10
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is short of memory and drops unfinished runs"
          runbook: docs/alerts.md#runfailureevictingruns

      - alert: RunfailureLosingVerdicts
        expr: |
          sum by (job, instance) (increase({__name__=~"otelcol_processor_run_failure_dropped_verdicts(_total)?"}[30m])) > 0
          or sum by (job, instance) (increase({__name__=~"otelcol_processor_run_failure_unjudged_spans(_total)?"}[30m])) > 0
          or sum by (job, instance) (increase({__name__=~"otelcol_connector_run_metrics_uncounted_verdicts(_total)?"}[30m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "Some runs on {{ $labels.instance }} are missing from the metrics"
          runbook: docs/alerts.md#runfailurelosingverdicts

      - alert: RunfailureJournalFailing
        expr: |
          sum by (job, instance) (increase({__name__=~"otelcol_processor_run_failure_journal_errors(_total)?"}[10m])) >= 3
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot use its storage, so a restart would lose open runs"
          runbook: docs/alerts.md#runfailurejournalfailing

      - alert: RunfailureMetricsMissing
        expr: |
          sum(increase({__name__=~"otelcol_processor_run_failure_closures(_total)?"}[30m])) >= 20
          unless sum(increase(runfailure_runs_total[30m])) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Runs are being judged but their metrics do not arrive, so no agent alert can fire
          runbook: docs/alerts.md#runfailuremetricsmissing
