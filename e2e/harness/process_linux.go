package harness

import "syscall"

// diesWithParent leaves no server behind when go test times out and skips the cleanups.
func diesWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
