//go:build unix

package host

import (
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

func executable(file fs.FileInfo) bool { return file.Mode()&0o111 != 0 }

// socketParent returns the folder in which to make a socket's private folder. A socket's whole
// path may have only 103 bytes, of which those two names take up to 40.
func socketParent() string {
	if folder := os.TempDir(); len(folder) <= 60 {
		return folder
	}
	return "/tmp"
}

// askForStacks has a process print where its calls are. It may have ended already.
func askForStacks(cmd *exec.Cmd) { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGQUIT) }

// killAll kills a process and those that it has started. They may have ended already.
func killAll(cmd *exec.Cmd) { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
