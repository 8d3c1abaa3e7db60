package kafka

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/runfailure/runfailure/e2e/harness"
)

var jars = flag.String("jars", "", "the folder of Apache Kafka's jars; without it, the tests run on kfake")

// startBroker returns the address of a broker without topics.
func startBroker(t *testing.T) string {
	t.Helper()
	if *jars != "" {
		return startApache(t).addr
	}
	fake, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.GroupMinSessionTimeout(time.Second))
	require.NoError(t, err)
	t.Cleanup(fake.Close)
	return fake.ListenAddrs()[0]
}

// apache is one KRaft node, both broker and controller.
type apache struct {
	*harness.Process
	t         *testing.T
	addr, dir string
}

// Beyond what a lone node needs, these are Kafka's defaults.
const properties = `process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://%[1]s,CONTROLLER://%[2]s
advertised.listeners=PLAINTEXT://%[1]s,CONTROLLER://%[2]s
controller.listener.names=CONTROLLER
controller.quorum.voters=1@%[2]s
log.dirs=data
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
`

func startApache(t *testing.T) *apache {
	t.Helper()
	if *jars == "" {
		t.Skip("needs a real broker: run `make e2e-kafka`")
	}
	a := &apache{t: t, addr: harness.FreeAddr(t), dir: t.TempDir()}
	require.NoError(t, os.WriteFile(filepath.Join(a.dir, "server.properties"), fmt.Appendf(nil, properties, a.addr, harness.FreeAddr(t)), 0o600))
	output, err := a.java("kafka.tools.StorageTool", "format", "--config", "server.properties", "--cluster-id", "cnVuZmFpbHVyZS10ZXN0cw").CombinedOutput()
	require.NoError(t, err, "%s", output)
	a.start()
	return a
}

// start runs the node on the data that it has, and waits until it serves.
func (a *apache) start() {
	a.t.Helper()
	a.Process = harness.StartProcess(a.t, a.java("kafka.Kafka", "server.properties"))
	a.AwaitLog("Kafka Server started", 1)
}

func (a *apache) java(args ...string) *exec.Cmd {
	// These brokers are too short-lived to gain from the optimising compiler.
	options := []string{"-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", filepath.Join(*jars, "*")}
	cmd := exec.Command("java", append(options, args...)...)
	cmd.Dir = a.dir
	return cmd
}
