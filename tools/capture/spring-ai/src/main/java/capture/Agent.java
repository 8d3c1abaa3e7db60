package capture;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import java.io.PrintStream;
import java.util.Map;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import tools.jackson.databind.json.JsonMapper;

/** A Spring AI agent. drivers/spring_ai.py starts its runs and answers its tools, a line of JSON at a time. */
@SpringBootApplication
public class Agent {
  private static final Scanner IN = new Scanner(System.in);
  private static final PrintStream OUT = System.out;
  private static final JsonMapper JSON = new JsonMapper();

  record Run(String instructions, String prompt, Set<String> needs, boolean underHttp) {}

  record Report(String summary) {}

  record Answer(Object result, String error) {}

  public static void main(String[] args) throws InterruptedException {
    System.setOut(System.err);
    var context = SpringApplication.run(Agent.class, args);
    var client = context.getBean(ChatClient.Builder.class).build();
    while (IN.hasNextLine()) {
      var run = JSON.readValue(IN.nextLine(), Run.class);
      var registry = run.underHttp() ? context.getBean(ObservationRegistry.class) : ObservationRegistry.NOOP;
      var issues = run.needs().contains("DIRECT") ? new DirectIssues() : new Issues();
      var request = client.prompt(run.prompt()).system(run.instructions()).tools(new Tools(client), issues);
      var raised = false;
      try {
        Observation.createNotStarted("POST /chat", registry).observe(() -> ask(request, run));
      } catch (RuntimeException e) {
        e.printStackTrace();
        raised = true;
      }
      Thread.sleep(run.needs().contains("STREAM") ? 1000 : 0); // a stream's spans end after its last element
      context.getBean(SdkTracerProvider.class).forceFlush().join(30, TimeUnit.SECONDS);
      OUT.println(JSON.writeValueAsString(Map.of("raised", raised)));
    }
    System.exit(SpringApplication.exit(context));
  }

  private static Object ask(ChatClient.ChatClientRequestSpec request, Run run) {
    if (run.needs().contains("STREAM")) {
      return request.stream().content().blockLast();
    }
    return run.needs().contains("STRUCTURED") ? request.call().entity(Report.class) : request.call().content();
  }

  record Issues() {
    @Tool(description = "Change an issue's state.")
    Object update_issue(int issue_number, String state) {
      return Tools.perform("update_issue", Map.of("issue_number", issue_number, "state", state));
    }
  }

  record DirectIssues() {
    @Tool(description = "Change an issue's state.", returnDirect = true)
    Object update_issue(int issue_number, String state) {
      return new Issues().update_issue(issue_number, state);
    }
  }

  record Tools(ChatClient client) {
    @Tool(description = "Write a file.")
    Object write_file(String path, String content) {
      return perform("write_file", Map.of("path", path, "content", content));
    }

    @Tool(description = "Read a file.")
    Object read_file(String path) {
      return perform("read_file", Map.of("path", path));
    }

    @Tool(description = "Run a shell command.")
    Object run_command(String command) {
      return perform("run_command", Map.of("command", command));
    }

    @Tool(description = "Hand a task to the writer.")
    String delegate(String task) {
      return client.prompt(task).tools(this).call().content();
    }

    private static synchronized Object perform(String tool, Map<String, Object> arguments) {
      OUT.println(JSON.writeValueAsString(Map.of("tool", tool, "arguments", arguments)));
      var answer = JSON.readValue(IN.nextLine(), Answer.class);
      if (answer.error() != null) {
        throw new IllegalStateException(answer.error());
      }
      return answer.result();
    }
  }
}
