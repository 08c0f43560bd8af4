package pgtest

import (
	"os"
	"syscall"
)

const nobody = 65534

// nodeAccount runs a node as an ordinary user, since PostgreSQL refuses root, and ends it with the tests.
func nodeAccount() *syscall.SysProcAttr {
	account := &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Geteuid() == 0 {
		account.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return account
}

func handOver(dir string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(dir, nobody, nobody)
}
