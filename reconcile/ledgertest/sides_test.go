package ledgertest

import (
	"fmt"
	"testing"
)

func TestOneRequestThatEachSideTellsOfItsOwnWayIsNoDuplicate(t *testing.T) {
	told := func(seconds int, more string) string {
		return fmt.Sprintf(`%d "operation":"POST /payments","event_id":"1041","subject":"ann","material":{"n":1},`+
			`"amount":"10.00","currency":"EUR",%s`, seconds, more)
	}
	sent := func(seconds int, more string) string { return told(seconds, `"caller":"shop","status":200`+more) }
	seen := func(seconds int, more string) string {
		return told(seconds, fmt.Sprintf(`"side":"receiver","status":200,"request_id":"r%d"%s`, seconds, more))
	}
	const ok, key, first, second = `,"result_id":"ok"`, `,"key":"a"`, `,"result_id":"p1"`, `,"result_id":"p2"`
	const noKey = "duplicate no_key compensate 10.00"
	for name, test := range map[string]struct {
		records []string
		want    string
	}{
		"both say ok":                    {[]string{sent(0, ok), seen(1, ok)}, ""},
		"only the receiver has a result": {[]string{sent(0, ""), seen(1, first)}, ""},
		"only the caller has a result":   {[]string{sent(0, first), seen(1, "")}, ""},
		"only the caller has the key":    {[]string{sent(0, key), seen(1, "")}, ""},
		"a retry under that key":         {[]string{told(0, `"status":504`+key), seen(1, ""), sent(5, key), seen(6, "")}, ""},
		"which made two results": {
			[]string{told(0, `"status":504`+key), seen(1, first), sent(5, key), seen(6, second)},
			"duplicate key_ignored compensate 10.00",
		},
		"sent twice, and seen twice": {[]string{sent(0, ""), seen(1, ""), sent(2, ""), seen(3, "")}, noKey},
		"under two keys": {
			[]string{sent(0, key), seen(1, first), sent(2, `,"key":"b"`), seen(3, second)},
			"duplicate key_per_attempt compensate 10.00",
		},
		"sent once, and seen twice": {[]string{sent(0, ""), seen(1, ""), seen(2, "")}, noKey},
		"two results":               {[]string{sent(0, first), seen(1, second)}, noKey},
		"two request ids":           {[]string{sent(0, `,"request_id":"r0"`), seen(1, "")}, noKey},
		"minutes apart":             {[]string{sent(0, ""), seen(300, "")}, "duplicate no_key review 10.00"},
	} {
		report := judged(t, "pay", "", test.records...)
		got := verdicts(report)
		if len(report.Cases) > 0 {
			got += " " + report.Cases[0].Owed.Amount
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestACallersClockThatIsAheadMakesNoReplayOfAResultThatFailedAtOnce(t *testing.T) {
	const try = `"key":"k","material":{"n":1},"status":200,"result_id":"m1"`
	sent := func(seconds int) string { return fmt.Sprintf(`%d %s`, seconds, try) }
	seen := func(seconds int) string { return fmt.Sprintf(`%d %s,"side":"receiver"`, seconds, try) }
	const failed = `1 "type":"state","side":"receiver","result_id":"m1","state":"failed"`
	const replayed = "swallowed original_undone review"
	for name, test := range map[string]struct {
		records []string
		want    string
	}{
		"one try":                   {[]string{seen(0), failed, sent(10)}, ""},
		"the caller tells of two":   {[]string{sent(0), failed, sent(10)}, replayed},
		"the receiver tells of two": {[]string{seen(0), failed, seen(10), sent(10)}, replayed},
		"two request ids": {
			[]string{seen(0) + `,"request_id":"r1"`, failed, sent(10) + `,"request_id":"r2"`}, replayed,
		},
		"two callers": {[]string{seen(0) + `,"caller":"web"`, failed, sent(10) + `,"caller":"worker"`}, replayed},
		"the receiver logged it as late": {
			[]string{`0 "side":"receiver","key":"k","outcome":"accepted","result_id":"m1"`, failed, seen(10), sent(10)}, replayed,
		},
		"too late to be the first try": {[]string{seen(0), failed, sent(300)}, replayed},
	} {
		if got := verdicts(judged(t, "sms", "", test.records...)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestACrowdThatBothSidesTellOfHasOneSendForEachPair(t *testing.T) {
	const pairs = 50
	var records []string
	for n := range pairs {
		told := fmt.Sprintf(`"event_id":"sale","subject":"user%d","material":{"n":1},"status":200`, n%(pairs/2))
		records = append(records, fmt.Sprintf(`%d %s`, n, told), fmt.Sprintf(`%d %s,"side":"receiver","request_id":"r%[1]d"`, n, told))
	}
	if report := judged(t, "sms", "", records...); len(report.Sends()) != pairs || len(report.Cases) != pairs/2 {
		t.Errorf("got %d sends and %d cases", len(report.Sends()), len(report.Cases))
	}
}

func TestAKeyKnownOnlyByItsConflictIsScoredUnderItsCallerAlone(t *testing.T) {
	scores := judged(t, "sms", "", `0 "caller":"orders","key":"k","status":409`).Scorecard()
	if len(scores) != 1 || scores[0].Caller != "orders" {
		t.Errorf("got %+v", scores)
	}
}
