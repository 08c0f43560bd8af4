package cases_test

import (
	"testing"

	"github.com/samekey/samekey/internal/domain/cases"
)

func TestATicketIsKnownByItsNumber(t *testing.T) {
	for ticket, want := range map[string]string{
		"#ZD-4411": "zd-4411",
		"https://help.example.com/agent/tickets/9034":                        "9034",
		"https://help.example.com/agent/tickets/9034?brand_id=36&id=7":       "9034",
		"https://help.example.com/agent/tickets/9034/comments/2#latest":      "9034",
		"https://crm.example.com/lightning/r/Case/5003X00002AbCdEQAV/view":   "5003x00002abcdeqav",
		"https://crm.example.com/lightning/r/5003X00002AbCdFQAV/view?ws=1":   "5003x00002abcdfqav",
		"https://jira.example.com/browse/SUP-12?focusedCommentId=10001":      "sup-12",
		"https://jira.example.com/projects/SUP/boards/3?selectedIssue=SUP-9": "sup-9",
		"https://desk.example.com/scp/tickets.php?id=77":                     "77",
		"https://desk.example.com/conversation/2391938111/4411/?folderId=1":  "4411",
		"https://desk.example.com/#ticket/zoom/123":                          "123",
		"https://desk.example.com/inbox/view":                                "https://desk.example.com/inbox/view",
	} {
		if got := cases.TicketHandle(ticket); got != want {
			t.Errorf("%s: got %q, want %q", ticket, got, want)
		}
	}
}
