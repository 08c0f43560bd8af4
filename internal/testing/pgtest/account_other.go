//go:build !linux

package pgtest

import "syscall"

func nodeAccount() *syscall.SysProcAttr { return nil }

func handOver(string) error { return nil }
