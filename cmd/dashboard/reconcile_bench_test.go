//go:build linux

package main

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

var long = flag.Bool("long", false, "also reconcile 10,000,000 records, which takes 11 GB of disk")

// BenchmarkReconcile gives the time and the peak memory of the whole command.
func BenchmarkReconcile(b *testing.B) {
	sizes := []int{1_000_000}
	if *long {
		sizes = append(sizes, 10_000_000)
	}
	for _, records := range sizes {
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			path := writeLedger(b, records)
			for b.Loop() {
				measureReconcile(b, path, records)
			}
		})
	}
}

func measureReconcile(b *testing.B, path string, records int) {
	b.Helper()
	// A child's peak counts what its parent had, so the report is not kept in memory.
	report, err := os.Create(path + ".report")
	if err != nil {
		b.Fatal(err)
	}
	defer report.Close()
	command, start := exec.Command("dashboard", "reconcile", "--json", path), time.Now()
	command.Stdout, command.Stderr = report, os.Stderr
	if err := command.Run(); err != nil {
		b.Fatal(err)
	}
	took, state := time.Since(start), command.ProcessState
	head, _ := bufio.NewReader(io.NewSectionReader(report, 0, 100)).ReadString('\n')
	if head != fmt.Sprintf("{\"records\":%d,\n", records) {
		b.Fatalf("the report begins with %q", head)
	}
	usage, _ := state.SysUsage().(*syscall.Rusage)
	b.ReportMetric(took.Seconds(), "s")
	b.ReportMetric((state.UserTime() + state.SystemTime()).Seconds(), "CPU-s")
	b.ReportMetric(float64(usage.Maxrss)*1024/1e6, "peak-MB")
}

// writeLedger writes both sides' records of 500 bytes each. One request in 500 is a conflict.
func writeLedger(b *testing.B, records int) string {
	b.Helper()
	const recordBytes, layout = 500, `{"time":%q,"side":%q,"caller":"orders","receiver":"messagehop","operation":"POST /v1/messages",` +
		`"key":"order-%07d-shipped","event_id":"order-%07[4]d-shipped","request_id":"req_%07[4]d",%s,"material":{"app":"shop",` +
		`"channel":"sms","recipient":"+1555%07[4]d","template":"shipped","variables":{"order":%[4]d,"eta":"Dec 3","note":"`
	file, err := os.Create(filepath.Join(b.TempDir(), "ledger.jsonl"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	out, start := bufio.NewWriter(file), time.Date(2025, 11, 3, 0, 0, 0, 0, time.UTC)
	for i := range records {
		order, side := i/2, []string{"caller", "receiver"}[i%2]
		key, answer := order, fmt.Sprintf(`"status":202,"result_id":"msg_%07d"`, order)
		if order%500 == 499 {
			key, answer = order-1, `"status":409,"error_code":"idempotency_conflict"`
		}
		line := fmt.Sprintf(layout, start.Add(time.Duration(i)*50*time.Millisecond).Format(time.RFC3339Nano), side, key, order, answer)
		note := strings.Repeat("x", 130)
		line += note + `"}}`
		fmt.Fprintf(out, "%-*s}\n", recordBytes-len("}\n"), line)
	}
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}
