//go:build linux

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BenchmarkReconcileMillion holds the whole command, judging included, against decoding the same
// lines into maps with encoding/json. It reports the ratio of their times and the peak memory.
func BenchmarkReconcileMillion(b *testing.B) {
	const records = 1_000_000
	path := writeLedger(b, records)
	for b.Loop() {
		plain, plainCPU := timeDecodingIntoMaps(b, path)
		command, start := exec.Command("dashboard", "reconcile", "--json", path), time.Now()
		output, err := command.Output()
		if err != nil || !bytes.HasPrefix(output, fmt.Appendf(nil, `{"records":%d,`, records)) {
			b.Fatalf("%v: %.200s", err, output)
		}
		took, state := time.Since(start), command.ProcessState
		usage, _ := state.SysUsage().(*syscall.Rusage)
		b.ReportMetric(took.Seconds(), "s")
		b.ReportMetric(took.Seconds()/plain.Seconds(), "x-plain")
		b.ReportMetric((state.UserTime()+state.SystemTime()).Seconds()/plainCPU.Seconds(), "x-plain-CPU")
		b.ReportMetric(float64(usage.Maxrss)*1024/1e6, "peak-MB")
	}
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

func timeDecodingIntoMaps(b *testing.B, path string) (wall, cpu time.Duration) {
	b.Helper()
	file, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	start, startCPU := time.Now(), cpuTime()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		var record map[string]any
		if err := json.Unmarshal(lines.Bytes(), &record); err != nil {
			b.Fatal(err)
		}
	}
	return time.Since(start), cpuTime() - startCPU
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
