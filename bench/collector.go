package main

import (
	"context"
	"embed"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	startStopTimeout = time.Minute
	pollInterval     = 50 * time.Millisecond
	logName          = "collector.log"
)

//go:embed config
var configFiles embed.FS

type collectorSettings struct {
	binary  string
	configs []string
	sink    string
	// profile is the file for a CPU profile, if one is wanted.
	profile string
}

func (s collectorSettings) args() ([]string, error) {
	var args []string
	for _, name := range append([]string{"base"}, s.configs...) {
		text, err := configFiles.ReadFile("config/" + name + ".yaml")
		if err != nil {
			return nil, err
		}
		args = append(args, "--config=yaml:"+string(text))
	}
	if s.profile != "" {
		extensions := "pprof"
		if slices.Contains(s.configs, "storage") {
			extensions += ", file_storage" // merging replaces a list
		}
		args = append(args,
			fmt.Sprintf(`--config=yaml:extensions::pprof: {endpoint: "127.0.0.1:0", save_to_file: %q}`, s.profile),
			"--config=yaml:service::extensions: ["+extensions+"]")
	}
	return args, nil
}

// collector is a child process under measurement, in a temporary directory.
type collector struct {
	addr   string
	cmd    *exec.Cmd
	exited chan struct{}
}

// startCollector returns once the receiver's port is open.
func startCollector(ctx context.Context, settings collectorSettings) (*collector, error) {
	args, err := settings.args()
	if err != nil {
		return nil, err
	}
	c := &collector{cmd: exec.Command(settings.binary, args...), exited: make(chan struct{})}
	if c.addr, err = freeAddr(); err != nil {
		return nil, err
	}
	c.cmd.Env = append(os.Environ(), "BENCH_RECEIVER="+c.addr, "BENCH_SINK="+settings.sink)
	if c.cmd.Dir, err = os.MkdirTemp("", "runfailure-bench"); err != nil {
		return nil, err
	}
	if err = c.launch(); err == nil {
		err = c.awaitPort(ctx)
	}
	if err != nil {
		defer c.close()
		return nil, fmt.Errorf("%w\n%s", err, c.logTail())
	}
	return c, nil
}

func freeAddr() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func (c *collector) launch() error {
	log, err := os.Create(filepath.Join(c.cmd.Dir, logName))
	if err != nil {
		return err
	}
	defer log.Close()
	c.cmd.Stdout, c.cmd.Stderr = log, log
	if err := c.cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = c.cmd.Wait() // the outcome is read from ProcessState
		close(c.exited)
	}()
	return nil
}

func (c *collector) awaitPort(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startStopTimeout)
	defer cancel()
	for {
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for the collector to start: %w", ctx.Err())
		case <-c.exited:
			return fmt.Errorf("the collector did not start: %s", c.cmd.ProcessState)
		case <-time.After(pollInterval):
		}
		if conn, err := net.Dial("tcp", c.addr); err == nil {
			return conn.Close()
		}
	}
}

// cpu is user and system time so far. It reads the process's CPU clock, with
// the id that clock_getcpuclockid gives, because /proc counts in steps of 10 ms.
func (c *collector) cpu() (time.Duration, error) {
	var spent unix.Timespec
	err := unix.ClockGettime(int32(^c.cmd.Process.Pid<<3|2), &spent)
	return time.Duration(spent.Nano()), os.NewSyscallError("clock_gettime", err)
}

func (c *collector) peakMiB() (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.cmd.Process.Pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kib float64
	if _, err := fmt.Sscan(rest, &kib); err != nil {
		return 0, fmt.Errorf("reading VmHWM: %w", err)
	}
	return kib / 1024, nil
}

// stop asks for a clean shutdown, and returns the user and system time of the process's whole life.
func (c *collector) stop() (time.Duration, error) {
	if err := c.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		return 0, err
	}
	select {
	case <-c.exited:
	case <-time.After(startStopTimeout):
		return 0, fmt.Errorf("the collector still runs %s after SIGTERM", startStopTimeout)
	}
	state := c.cmd.ProcessState
	if !state.Success() {
		return 0, fmt.Errorf("the collector ended with %s", state)
	}
	return state.UserTime() + state.SystemTime(), nil
}

func (c *collector) logTail() string {
	log, err := os.ReadFile(filepath.Join(c.cmd.Dir, logName))
	if err != nil {
		return err.Error()
	}
	return "The collector's log ends:\n" + string(log[max(0, len(log)-2000):])
}

func (c *collector) close() {
	if c.cmd.Process != nil {
		_ = c.cmd.Process.Kill() // fails only if it has ended
		<-c.exited
	}
	_ = os.RemoveAll(c.cmd.Dir)
}
