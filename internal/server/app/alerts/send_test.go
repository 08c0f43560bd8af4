package alerts_test

import (
	"database/sql"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/domain/analysis"
	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/testing/apptest"
)

func TestAlertsWaitWhenAskedAndThroughA410(t *testing.T) {
	t.Parallel()
	var status, posts atomic.Int32
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		posts.Add(1)
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(int(status.Load()))
	}))
	defer endpoint.Close()
	m := apptest.NewTeam(t)
	save := func() {
		_, err := m.Alerts.SetAlertTarget(t.Context(), auth.AdminToken, "chat", "slack", endpoint.URL, nil)
		m.OK(err)
	}
	save()
	db, err := sql.Open("postgres", m.Database)
	m.OK(err)
	defer db.Close()
	queue := func() {
		_, err := db.Exec(`INSERT INTO waiting_alerts (id, target, alert) VALUES (gen_random_uuid(), 'chat', '{}')`)
		m.OK(err)
	}
	useUpTries := func() {
		_, err := db.Exec(`UPDATE waiting_alerts SET tries = 24`)
		m.OK(err)
	}
	for _, step := range []struct {
		name                  string
		before                func()
		status, posts, remain int32
	}{
		{name: "too many", before: queue, status: 429, posts: 1, remain: 1},
		{name: "another alert meanwhile", before: queue, status: 200, remain: 2},
		{name: "before the wait is over", before: func() { m.Skip(9 * time.Minute) }, status: 200, remain: 2},
		{name: "after the wait", before: func() { m.Skip(time.Minute) }, status: 200, posts: 2},
		{name: "gone", before: queue, status: 410, posts: 1, remain: 1},
		{name: "after it has gone", before: func() { m.Skip(100 * time.Hour); queue() }, status: 200, remain: 2},
		{name: "saved again", before: func() { save(); queue() }, status: 200, posts: 3},
		{name: "at its last try", before: func() { queue(); useUpTries() }, status: 500, posts: 1},
	} {
		step.before()
		status.Store(step.status)
		for busy := true; busy; m.OK(err) {
			busy, err = m.Background.Alerts.SendAlert(t.Context())
		}
		var remain int32
		m.OK(db.QueryRow(`SELECT count(*) FROM waiting_alerts`).Scan(&remain))
		if posted := posts.Swap(0); posted != step.posts || remain != step.remain {
			t.Errorf("%s: %d posts, and %d alerts remain", step.name, posted, remain)
		}
	}
	if targets, err := m.Alerts.AlertTargets(t.Context(), auth.AdminToken); err != nil || targets[0].GivenUp != 1 {
		t.Errorf("one alert was given up: %+v, %v", targets, err)
	}
}

func TestANewURLLeavesATargetsOtherSettings(t *testing.T) {
	t.Parallel()
	m := apptest.NewTeam(t)
	opened := &analysis.Subscription{Events: []string{analysis.CaseOpened}}
	_, err := m.Alerts.SetAlertTarget(t.Context(), auth.AdminToken, "chat", "slack", "", opened)
	m.Want("a new target without a URL", err, "invalid")
	_, err = m.Alerts.SetAlertTarget(t.Context(), auth.AdminToken, "chat", "slack", "http://127.0.0.1:1", opened)
	m.OK(err)
	_, err = m.Alerts.SetAlertTarget(t.Context(), auth.AdminToken, "chat", "", "http://127.0.0.1:2", nil)
	m.OK(err)
	targets, err := m.Alerts.AlertTargets(t.Context(), auth.AdminToken)
	m.OK(err)
	if got := targets[0]; got.Host != "127.0.0.1:2" || got.Format != "slack" || !got.Cases.Takes(analysis.CaseOpened) {
		t.Errorf("got %+v", got)
	}
}
