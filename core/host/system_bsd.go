//go:build unix && !linux

package host

import "syscall"

// attributes put a program in a process group of its own, where Ctrl-C does not reach it.
func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
