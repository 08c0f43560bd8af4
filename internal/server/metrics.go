package server

import (
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/samekey/samekey/internal/server/api"
	"github.com/samekey/samekey/internal/server/app"
	"github.com/samekey/samekey/internal/server/webhook"
)

// metrics has what this process counted. What the database holds is read afresh for each scrape.
type metrics struct {
	app      *app.App
	registry *prometheus.Registry
	requests *prometheus.HistogramVec
	records  *prometheus.CounterVec
}

func newMetrics(application *app.App) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return &metrics{
		app: application, registry: registry,
		requests: promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
			Name: "samekey_http_request_duration_seconds", Help: "Time taken to answer, by route and status.",
		}, []string{"route", "status"}),
		records: promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
			Name: "samekey_ingested_records_total", Help: "Records posted to this server, by source and what became of them.",
		}, []string{"source", "result"}),
	}
}

func (m *metrics) timeRequests(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		began := time.Now()
		if err := next(c); err != nil {
			c.Error(err)
		}
		m.requests.WithLabelValues(c.Path(), strconv.Itoa(c.Response().Status)).Observe(time.Since(began).Seconds())
		return nil
	}
}

func (m *metrics) countRecords(source string, answer webhook.Answer) {
	m.records.WithLabelValues(source, "accepted").Add(float64(answer.Accepted))
	m.records.WithLabelValues(source, "duplicate").Add(float64(answer.Duplicates))
	m.records.WithLabelValues(source, "rejected").Add(float64(len(answer.Rejected)))
	m.records.WithLabelValues(source, "skipped").Add(float64(answer.Skipped))
}

func (m *metrics) serve(c echo.Context) error {
	ctx := c.Request().Context()
	actor, err := m.app.Identity.ActorForToken(ctx, api.BearerToken(c.Request()))
	if err != nil {
		return err
	}
	vitals, err := m.app.Insight.Vitals(ctx, actor)
	if err != nil && !app.IsUnavailable(err) {
		return err
	}
	stored := prometheus.NewRegistry()
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return promauto.With(stored).NewGaugeVec(prometheus.GaugeOpts{Name: "samekey_" + name, Help: help}, labels)
	}
	up := gauge("database_up", "Whether the database and any workers answered this scrape.").WithLabelValues()
	if err == nil {
		up.Set(1)
		gauge("records", "Records stored.").WithLabelValues().Set(float64(vitals.Records))
		gauge("pending", "Keys that are due to be judged.").WithLabelValues().Set(float64(vitals.Pending))
		gauge("judging_lag_seconds", "How long the oldest of them has waited.").WithLabelValues().Set(vitals.LagSeconds)
		gauge("set_aside", "Keys that could not be judged.").WithLabelValues().Set(float64(vitals.SetAside))
		gauge("waiting_instructions", "Instructions that no caller has taken yet.").WithLabelValues().Set(float64(vitals.Instructions))
		posts := gauge("recent_deliveries", "Posts of instructions in the last five minutes, by all servers.", "result")
		posts.WithLabelValues("taken").Set(float64(vitals.Delivered))
		posts.WithLabelValues("failed").Set(float64(vitals.Undelivered))
		open := gauge("open_cases", "Cases in the queue.", "kind")
		for _, backlog := range vitals.Open {
			open.WithLabelValues(string(backlog.Kind)).Set(float64(backlog.Cases))
		}
		seen := gauge("source_last_seen_timestamp_seconds", "When each source last sent a new record.", "source")
		for _, source := range vitals.Sources {
			seen.WithLabelValues(source.Source).Set(float64(source.LastSeen.Unix()))
		}
	}
	promhttp.HandlerFor(prometheus.Gatherers{m.registry, stored}, promhttp.HandlerOpts{}).ServeHTTP(c.Response(), c.Request())
	return nil
}
