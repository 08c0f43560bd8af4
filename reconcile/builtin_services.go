package reconcile

import "time"

var messagingProfiles = map[string]Profile{
	"resend": {
		Hosts: []string{"api.resend.com"}, ChecksMaterial: true, Retention: day,
		ResultFrom: []string{"/id", "/data/0/id"}, FailureFrom: []string{"/name"},
		Conflict: onCodes("invalid_idempotent_request"), InFlight: onCodes("concurrent_idempotent_requests"),
		States: staged{
			settled: "delivered opened clicked complained", underway: "sent delivery_delayed", undone: "suppressed",
		}.states(),
		Reversals:   []Reversal{{Match: "POST /emails/{id}/cancel"}},
		SubjectFrom: "/to",
	},
	"twilio": {
		Hosts: []string{"api.twilio.com"}, Key: KeyPlace{None: true},
		ResultFrom: []string{"/sid"}, StateFrom: []string{"/status"}, ErrorFrom: []string{"/error_code"}, FailureFrom: []string{"/code"},
		States: staged{
			// Messages come first in each list, then calls, recordings and accounts.
			settled: `delivered partially_delivered read received
				completed complete connected stopped active suspended closed`,
			underway: "accepted sent receiving init ringing connecting in-progress paused",
			undone:   "busy no-answer absent",
		}.states(),
		TakesForms: true, SubjectFrom: "/To",
	},
	"sendgrid": {
		Hosts: []string{"api.sendgrid.com", "api.eu.sendgrid.com"}, Key: KeyPlace{None: true},
		ResultHeader: "X-Message-Id",
		States: staged{
			settled: `delivered open opened click clicked spamreport spam_report
				unsubscribe group_unsubscribe group_resubscribe`,
			underway: "processed deferred", undone: "bounce blocked not_delivered",
		}.states(),
		SubjectFrom: "/personalizations/0/to/0/email",
		Assumed:     []string{"key"},
	},
	"svix": plain(Profile{Hosts: []string{"*.svix.com"}, Retention: 12 * time.Hour}),
}

var cloudProfiles = map[string]Profile{
	"ec2": {
		Key: KeyPlace{Path: "/ClientToken"}, ChecksMaterial: true,
		ResultFrom: []string{"/*/reservationId"}, StateFrom: []string{"/**/instanceState/name"},
		ErrorFrom: []string{"/Response/Errors/Error/Code"},
		Conflict:  onEC2Codes("Client.", "IdempotentParameterMismatch", "IdempotentInstanceTerminated"),
		// These come with a 5xx, but nothing was started.
		Rejected: onEC2Codes("Server.",
			"InsufficientCapacity", "InsufficientInstanceCapacity", "InsufficientHostCapacity",
			"InsufficientReservedInstanceCapacity", "InsufficientAddressCapacity", "InsufficientVolumeCapacity"),
		States:     staged{settled: "running stopping stopped", undone: "shutting-down terminated"}.states(),
		TakesForms: true,
		Assumed:    []string{"undone"},
	},
	"sqs-fifo": {
		Key: KeyPlace{Path: "/MessageDeduplicationId"}, Retention: 5 * time.Minute,
		ResultFrom: []string{"/**/MessageId"}, ErrorFrom: []string{"/__type", "/ErrorResponse/Error/Code"}, TakesForms: true,
	},
	"a2a": {
		Key:        KeyPlace{Path: "/params/message/messageId", Unpromised: true},
		ResultFrom: []string{"/result/task/id", "/result/id", "/result/message/messageId", "/result/messageId"},
		StateFrom:  []string{"/result/task/status/state", "/result/status/state"},
		ErrorFrom:  []string{"/error/code"}, NeedsBody: true,
		Conflict: genericConflict, InFlight: genericInFlight,
		// An internal error (-32603) or an invalid answer of the agent's (-32006) may follow some work.
		Rejected: onCodes("-32700", "-32600", "-32601", "-32602",
			"-32001", "-32002", "-32003", "-32004", "-32005", "-32007", "-32008", "-32009"),
		States: staged{
			settled:  "completed task_state_completed",
			underway: "working task_state_submitted task_state_working",
			idle:     "input-required auth-required task_state_input_required task_state_auth_required",
			undone:   "task_state_rejected task_state_failed task_state_canceled task_state_cancelled",
		}.states(),
		Reversals: []Reversal{
			{Match: "CancelTask", ResultFrom: []string{"/params/id"}},
			{Match: "tasks/cancel", ResultFrom: []string{"/params/id"}},
		},
		// The id of a JSON-RPC call only pairs it with its answer.
		Ignore: []string{"/id"},
	},
}

// onEC2Codes matches codes with and without the prefix that says whose fault they are.
func onEC2Codes(prefix string, codes ...string) []AnswerRule {
	var rules []AnswerRule
	for _, code := range codes {
		rules = append(rules, onCodes(code, prefix+code)...)
	}
	return rules
}
