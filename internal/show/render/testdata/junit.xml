<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="runfailure" tests="6" failures="3" errors="0">
  <testsuite name="runfailure" tests="6" failures="3" errors="0" skipped="1">
    <testcase classname="support/refunds" name="16dccf01000000000000000000000000" time="1.500">
      <properties>
        <property name="plan" value="free"></property>
        <property name="user.id" value="&lt;7&gt;"></property>
      </properties>
      <failure type="failed/unresolved_action" message="The summary">book failed and was never redone (result: auth, HTTP 401, AuthError), at span c86a7305&#xA;book failed 2 times and was never redone (result), last at span c86a7303&#xA;The agent&#39;s reply claims success&#xA;1 write did succeed: a rerun would repeat it (1 by a guess: nothing says whether the tool writes)&#xA;No result was recorded for 2 tool calls: a failure under status OK would not show&#xA;Problem 5e1f: book failed: not authenticated (HTTP 401)&#xA;SPAN      CALL       DIALECT  OUTCOME         CATEGORY                           DECIDED BY  EFFECT            TARGET        RESOLUTION  RULE&#xA;c86a7301  llm m      genai    ok              -                                  -           -                 -             -           -&#xA;c86a7302  tool book  genai    error (result)  not_found, HTTP 404, NoSuchFlight  result      write             flight_id     unresolved  -&#xA;c86a7304  tool sh    genai    ok              -                                  ok_when     shell (explores)  command line  -           s*&#xA;Only the first 3 calls are listed (max_trajectory)</failure>
    </testcase>
    <testcase classname="blue/support/refunds" name="16dccf02000000000000000000000000" time="1.500">
      <failure type="failed/llm_error" message="The last LLM call failed">The last LLM call failed&#xA;get failed at least 2 times (result) and did not have to be redone, last at span c86a7303&#xA;240 failures in all, not every one listed: 0 unresolved, 0 unverified, 0 redone, 240 tolerated</failure>
    </testcase>
    <testcase classname="support/refunds" name="16dccf03000000000000000000000000" time="1.500">
      <failure type="unknown/unverified_redo" message="The summary">write_file failed (result) at span c86a7301, then succeeded, but nothing shows that it did the same thing&#xA;Evidence may have been lost (restart)&#xA;Hint: record tool arguments</failure>
    </testcase>
    <testcase classname="runfailure" name="order-1234567890" time="0.000">
      <skipped message="waiting/user: The run waits for a person"></skipped>
      <system-out>waiting/user&#xA;The run waits for a person</system-out>
    </testcase>
    <testcase classname="support/refunds" name="16dccf05000000000000000000000000" time="1.500">
      <system-out>recovered/redone&#xA;sh failed (exit code 2) and was redone at span c86a7302, changing cwd&#xA;  go test: &lt;FAIL&gt; &amp; more&#xA;1 LLM call failed (rate_limit), last at span c86a7309&#xA;The run failed 1 of 2 checkpoints</system-out>
    </testcase>
    <testcase classname="support/refunds" name="16dccf06000000000000000000000000" time="1.500">
      <system-out>clean/clean</system-out>
    </testcase>
  </testsuite>
</testsuites>
