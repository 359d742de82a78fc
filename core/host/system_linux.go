package host

import "syscall"

// attributes put a program in a process group of its own, where Ctrl-C does not reach it, and have
// it killed with the runner even if it is too stuck to notice its lifeline.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
