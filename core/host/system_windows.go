package host

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

func executable(file fs.FileInfo) bool {
	return slices.Contains([]string{".exe", ".cmd", ".bat"}, strings.ToLower(filepath.Ext(file.Name())))
}

func socketParent() string { return os.TempDir() }

// attributes put a program in a process group of its own, where Ctrl-C does not reach it.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// askForStacks does nothing, as Windows has no signal for it.
func askForStacks(*exec.Cmd) {}

// killAll kills a process, which may have ended already. One that its launcher started ends with the lifeline.
func killAll(cmd *exec.Cmd) { _ = cmd.Process.Kill() }
