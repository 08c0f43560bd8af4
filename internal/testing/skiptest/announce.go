package skiptest

import (
	"flag"
	"fmt"
	"os"
)

// keepOutOfCache makes the package's tests run again next time. A cached pass would say nothing of the skip, and
// would outlive the program's being installed. The go command caches no result without its log of inputs.
func keepOutOfCache() {
	if log := flag.Lookup("test.testlogfile"); log != nil {
		_ = os.Remove(log.Value.String())
	}
}

// announce gets a line past the go command, which drops all that a passing package prints. It writes to that
// command's own standard error where the system allows it, and otherwise to the terminal.
func announce(line string) {
	for _, path := range []string{goCommandsStderr(), "/dev/tty"} {
		if out, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err == nil {
			fmt.Fprintln(out, line)
			_ = out.Close()
			return
		}
	}
}

// goCommandsStderr is empty if there is no such path, or if the go command would write over what is added there.
func goCommandsStderr() string {
	parent := fmt.Sprintf("/proc/%d/", os.Getppid())
	if name, _ := os.ReadFile(parent + "comm"); string(name) != "go\n" {
		return ""
	}
	stdout, _ := os.Stat(parent + "fd/1")
	stderr, err := os.Stat(parent + "fd/2")
	if err != nil || stderr.Mode().IsRegular() && os.SameFile(stdout, stderr) {
		return ""
	}
	return parent + "fd/2"
}
