package e2e

import (
	"fmt"
	"testing"

	"github.com/samekey/samekey/internal/testing/pgtest"
	. "github.com/samekey/samekey/internal/testing/servertest"
)

// BenchmarkCluster stores and judges batches on a coordinator and two workers, and says where the records and the
// databases' processor time went. The nodes share one machine, so its rate says nothing of a real cluster's.
func BenchmarkCluster(b *testing.B) {
	const microsecondsPerTick = 10_000
	Benchmarking = true
	for _, shards := range []int{4, 32} {
		b.Run(fmt.Sprint(shards, "-shards"), func(b *testing.B) {
			nodes := pgtest.NewCluster(b, "shared_buffers=256MB", "max_wal_size=2GB", fmt.Sprint("citus.shard_count=", shards))
			s := serveOn(b, nodes.Coordinator.URL("postgres"))
			s.Source = s.NewSource(Object{"name": "all"})
			s.command(0, "distribute")

			spent, all := make([]float64, len(nodes.Nodes())), 0.0
			for i, node := range nodes.Nodes() {
				spent[i] = -cpuTicks(fmt.Sprint(node.Pid()))
			}
			o := load{connections: 4, perRequest: 500, records: int64(scaled(50_000, 500_000))}.timed(s)
			for i, node := range nodes.Nodes() {
				spent[i] += cpuTicks(fmt.Sprint(node.Pid()))
				all += spent[i]
			}
			b.ReportMetric(o.rate, "records/s")
			b.ReportMetric(all*microsecondsPerTick/float64(o.records), "cpu-µs/record")
			b.ReportMetric(100*spent[0]/all, "coordinator-cpu-%")
			for i, records := range s.recordsOnWorkers() {
				b.ReportMetric(100*spent[i+1]/all, fmt.Sprintf("worker%d-cpu-%%", i+1))
				b.ReportMetric(100*float64(records)/float64(o.records), fmt.Sprintf("worker%d-records-%%", i+1))
			}
		})
	}
}
