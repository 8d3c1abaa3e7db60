# Run by `make test-alerts`. Each alert fires for one label set and stays quiet
# for its neighbours, whose names say why. A series such as 0+2x60 gains 2 a minute.
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: failed runs
    interval: 1m
    input_series:
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="broken", verdict="failed", instance="a"}', values: 0+1x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="broken", verdict="clean", instance="b"}', values: 0+3x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="broken", verdict="waiting", instance="b"}', values: 0+50x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="broken", verdict="clean", tenant="t=other"}', values: 0+50x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="low-share", verdict="failed"}', values: 0+1x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="low-share", verdict="clean"}', values: 0+5x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="few-runs", verdict="failed"}', values: 0+0.5x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="revised", verdict="failed"}', values: 0+2x60}
      - {series: 'runfailure_runs_retracted_total{service_name="shop", gen_ai_agent_name="revised", verdict="failed"}', values: 0+2x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="revised", verdict="recovered"}', values: 0+2x60}
    alert_rule_test:
      - {alertname: AgentRunsFailing, eval_time: 7m, exp_alerts: []}
      - alertname: AgentRunsFailing
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: critical, service_name: shop, gen_ai_agent_name: broken}
            exp_annotations:
              summary: 25% of the runs of shop/broken failed
              runbook: docs/alerts.md#agentrunsfailing

  - name: a share that jumps after five hours
    interval: 1m
    input_series:
      # From 3% to 14%, at 150 runs in 30 minutes.
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="jumped", verdict="failed"}', values: 0+0.15x299 45+0.7x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="jumped", verdict="clean"}', values: 0+4.85x299 1455+4.3x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="deployed", verdict="clean", service_version="1"}', values: 0+5x300}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="deployed", verdict="failed", service_version="2"}', values: _x300 0+0.7x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="deployed", verdict="clean", service_version="2"}', values: _x300 0+4.3x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="always-14", verdict="failed"}', values: 0+0.7x360}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="always-14", verdict="clean"}', values: 0+4.3x360}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="new", verdict="failed"}', values: _x300 0+0.7x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="new", verdict="clean"}', values: _x300 0+4.3x60}
      # From 6% to 15%, which in 42 runs can be chance.
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="few-runs", verdict="failed"}', values: 0+0.08x299 24+0.21x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="few-runs", verdict="clean"}', values: 0+1.32x299 396+1.19x60}
      # From 1% to 4%.
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="small-rise", verdict="failed"}', values: 0+1x299 300+4x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="small-rise", verdict="clean"}', values: 0+99x299 29700+96x60}
    alert_rule_test:
      - {alertname: AgentFailureShareJumped, eval_time: 300m, exp_alerts: []}
      - alertname: AgentFailureShareJumped
        eval_time: 345m
        exp_alerts:
          - exp_labels: {severity: critical, service_name: shop, gen_ai_agent_name: jumped}
            exp_annotations:
              summary: 14% of the runs of shop/jumped failed, over twice the usual share
              runbook: docs/alerts.md#agentfailuresharejumped
          - exp_labels: {severity: critical, service_name: shop, gen_ai_agent_name: deployed}
            exp_annotations:
              summary: 14% of the runs of shop/deployed failed, over twice the usual share
              runbook: docs/alerts.md#agentfailuresharejumped

  - name: a dimension is kept, and collectors are summed
    interval: 1m
    input_series:
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="a", verdict="failed", team="payments", reason="llm_error", instance="x", pod="x", exported_instance="x"}', values: 0+0.5x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="a", verdict="clean", team="payments", instance="y", pod="y", exported_instance="y"}', values: 0+0.5x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="a", verdict="clean", team="search"}', values: 0+50x60}
      - {series: 'runfailure_tool_calls_total{service_name="shop", gen_ai_tool_name="refund", outcome="uncertain", team="payments", instance="x"}', values: 0+1x60}
    alert_rule_test:
      - alertname: AgentRunsFailing
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: critical, service_name: shop, gen_ai_agent_name: a, team: payments}
            exp_annotations:
              summary: 50% of the runs of shop/a failed
              runbook: docs/alerts.md#agentrunsfailing
      - alertname: AgentUncertainWrites
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning, service_name: shop, gen_ai_tool_name: refund, team: payments}
            exp_annotations:
              summary: 30 calls of refund by shop may or may not have happened
              runbook: docs/alerts.md#agentuncertainwrites

  - name: silent failures
    interval: 1m
    input_series:
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="silent", verdict="failed", silent="true", reply="claims_success"}', values: 0+0.5x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="silent", verdict="failed", silent="true"}', values: 0+0.5x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="honest", verdict="failed", silent="true", reply="admits"}', values: 0+5x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="silent", verdict="clean", silent="false"}', values: 0+9x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="loud", verdict="failed", silent="false"}', values: 0+5x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="low-share", verdict="failed", silent="true"}', values: 0+1x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="low-share", verdict="clean", silent="false"}', values: 0+30x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="few-runs", verdict="failed", silent="true"}', values: 0+0.5x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="only-two", verdict="failed", silent="true"}', values: 0x30 2x30}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="only-two", verdict="clean", silent="false"}', values: 0+1x60}
    alert_rule_test:
      - alertname: AgentFailingSilently
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning, service_name: shop, gen_ai_agent_name: silent}
            exp_annotations:
              summary: 10% of the runs of shop/silent failed and reported no error
              runbook: docs/alerts.md#agentfailingsilently

  - name: duplicate writes
    interval: 1m
    input_series:
      # The series is new: its opening zero is all that comes before the duplicate.
      - {series: 'runfailure_tool_duplicates_total{service_name="shop", gen_ai_tool_name="refund", certain="true"}', values: _x10 0 1x50}
      - {series: 'runfailure_tool_duplicates_total{service_name="shop", gen_ai_tool_name="only-possible", certain="false"}', values: 0+1x60}
      - {series: 'runfailure_tool_duplicates_total{service_name="shop", gen_ai_tool_name="revised", certain="true"}', values: _x10 0 1x50}
      - {series: 'runfailure_tool_duplicates_retracted_total{service_name="shop", gen_ai_tool_name="revised", certain="true"}', values: _x12 0 1x48}
    alert_rule_test:
      - alertname: AgentDuplicateWrite
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, service_name: shop, gen_ai_tool_name: refund}
            exp_annotations:
              summary: shop repeated refund on the same target
              runbook: docs/alerts.md#agentduplicatewrite
      - {alertname: AgentDuplicateWrite, eval_time: 50m, exp_alerts: []}

  - name: uncertain writes
    interval: 1m
    input_series:
      - {series: 'runfailure_tool_calls_total{service_name="shop", gen_ai_tool_name="refund", outcome="uncertain"}', values: 0+1x60}
      - {series: 'runfailure_tool_calls_total{service_name="shop", gen_ai_tool_name="few", outcome="uncertain"}', values: 0+0.1x60}
      - {series: 'runfailure_tool_calls_total{service_name="shop", gen_ai_tool_name="plain-errors", outcome="error"}', values: 0+1x60}
      - {series: 'runfailure_tool_calls_total{service_name="shop", gen_ai_tool_name="revised", outcome="uncertain"}', values: 0+1x60}
      - {series: 'runfailure_tool_calls_retracted_total{service_name="shop", gen_ai_tool_name="revised", outcome="uncertain"}', values: 0+1x60}
    alert_rule_test:
      - alertname: AgentUncertainWrites
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning, service_name: shop, gen_ai_tool_name: refund}
            exp_annotations:
              summary: 30 calls of refund by shop may or may not have happened
              runbook: docs/alerts.md#agentuncertainwrites

  - name: LLM errors
    interval: 1m
    input_series:
      - {series: 'runfailure_llm_calls_total{service_name="shop", gen_ai_request_model="overloaded", outcome="error"}', values: 0+1x60}
      - {series: 'runfailure_llm_calls_total{service_name="shop", gen_ai_request_model="overloaded", outcome="ok"}', values: 0+1x60}
      - {series: 'runfailure_llm_calls_total{service_name="shop", gen_ai_request_model="few-calls", outcome="error"}', values: 0+1x60}
      - {series: 'runfailure_llm_calls_total{service_name="shop", gen_ai_request_model="low-share", outcome="error"}', values: 0+1x60}
      - {series: 'runfailure_llm_calls_total{service_name="shop", gen_ai_request_model="low-share", outcome="ok"}', values: 0+9x60}
      - {series: 'runfailure_llm_calls_total{service_name="shop", gen_ai_request_model="revised", outcome="error"}', values: 0+5x60}
      - {series: 'runfailure_llm_calls_retracted_total{service_name="shop", gen_ai_request_model="revised", outcome="error"}', values: 0+5x60}
    alert_rule_test:
      - alertname: AgentLLMErrors
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning, service_name: shop, gen_ai_request_model: overloaded}
            exp_annotations:
              summary: 50% of the calls from shop to overloaded failed
              runbook: docs/alerts.md#agentllmerrors

  - name: unknown runs
    interval: 1m
    input_series:
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="blind", verdict="unknown"}', values: 0+1x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="blind", verdict="clean"}', values: 0+1x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="few-runs", verdict="unknown"}', values: 0+0.5x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="low-share", verdict="unknown"}', values: 0+1x60}
      - {series: 'runfailure_runs_total{service_name="shop", gen_ai_agent_name="low-share", verdict="clean"}', values: 0+4x60}
    alert_rule_test:
      - alertname: AgentRunsUnknown
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning, service_name: shop, gen_ai_agent_name: blind}
            exp_annotations:
              summary: 50% of the runs of shop/blind could not be judged
              runbook: docs/alerts.md#agentrunsunknown

  - name: evictions
    interval: 1m
    input_series:
      - {series: 'otelcol_processor_run_failure_evictions_total{instance="full", state="open"}', values: 0+1x60}
      - {series: 'otelcol_processor_run_failure_evictions{instance="only-ended", state="ended"}', values: 0+100x60}
      - {series: 'otelcol_processor_run_failure_evictions{instance="few", state="open"}', values: 0+0.1x60}
    alert_rule_test:
      - alertname: RunfailureEvictingRuns
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning, instance: full}
            exp_annotations:
              summary: full is short of memory and drops unfinished runs
              runbook: docs/alerts.md#runfailureevictingruns

  - name: lost verdicts
    interval: 1m
    input_series:
      - {series: 'otelcol_processor_run_failure_dropped_verdicts{instance="a"}', values: 0x10 1x50}
      - {series: 'otelcol_processor_run_failure_unjudged_spans{instance="b"}', values: 0x10 1x50}
      - {series: 'otelcol_processor_run_failure_dropped_verdicts_total{instance="c"}', values: 0x60}
      - {series: 'otelcol_connector_run_metrics_uncounted_verdicts_total{instance="c", reason="malformed"}', values: 0x10 1x50}
      - {series: 'otelcol_processor_run_failure_dropped_verdicts{instance="long-ago"}', values: 7x60}
    alert_rule_test:
      - alertname: RunfailureLosingVerdicts
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: Some runs on a are missing from the metrics, runbook: "docs/alerts.md#runfailurelosingverdicts"}
          - exp_labels: {severity: warning, instance: b}
            exp_annotations: {summary: Some runs on b are missing from the metrics, runbook: "docs/alerts.md#runfailurelosingverdicts"}
          - exp_labels: {severity: warning, instance: c}
            exp_annotations: {summary: Some runs on c are missing from the metrics, runbook: "docs/alerts.md#runfailurelosingverdicts"}
      - {alertname: RunfailureLosingVerdicts, eval_time: 50m, exp_alerts: []}

  - name: journal errors
    interval: 1m
    input_series:
      - {series: 'otelcol_processor_run_failure_journal_errors{instance="disk-full"}', values: 0+5x30}
      - {series: 'otelcol_processor_run_failure_journal_errors{instance="once"}', values: 0x11 1x19}
    alert_rule_test:
      - alertname: RunfailureJournalFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: disk-full}
            exp_annotations:
              summary: disk-full cannot use its storage, so a restart would lose open runs
              runbook: docs/alerts.md#runfailurejournalfailing

  - name: metrics stop arriving, and later runs stop too
    interval: 1m
    input_series:
      - {series: 'otelcol_processor_run_failure_closures{closed_by="root"}', values: 0+2x80 160+0.1x60}
      - {series: 'runfailure_runs_total{verdict="clean"}', values: 0+2x30}
    alert_rule_test:
      - {alertname: RunfailureMetricsMissing, eval_time: 30m, exp_alerts: []}
      - alertname: RunfailureMetricsMissing
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Runs are being judged but their metrics do not arrive, so no agent alert can fire
              runbook: docs/alerts.md#runfailuremetricsmissing
      - {alertname: RunfailureMetricsMissing, eval_time: 130m, exp_alerts: []}
