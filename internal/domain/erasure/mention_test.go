package erasure

import "testing"

func TestOnlyACertainMentionIsReplaced(t *testing.T) {
	for _, test := range []struct {
		subject, text, want string
		unsure              bool
	}{
		{"cust-42", "Like CUST-42's case, and cust-42.", "Like *'s case, and *.", false},
		{"cust-42", "cust-42,cust-42", "*,*", false},
		{"cust-42", "cust-420 and xcust-42", "cust-420 and xcust-42", false},
		{"cust-42", "see cust-42-b", "see cust-42-b", true},
		{"cust-42", `{"note":"ring\ncust-42","url":"/c?q=a%20cust-42"}`, `{"note":"ring\n*","url":"/c?q=a%20*"}`, false},
		{"42", "waited 42 minutes", "waited 42 minutes", true},
		{"42", "Customer #42 rang at 14:20", "Customer #* rang at 14:20", false},
		{"guest", "the guest list", "the guest list", true},
		{"ann@example.com", "joann@example.com", "joann@example.com", false},
		{"ann@example.com", "jo.ann@example.com or ann@example.com.au", "jo.ann@example.com or ann@example.com.au", true},
		{"ann@example.com", "<Ann@Example.com> to=ann%40example.com", "<*> to=*", false},
		{"+15550177", "tel:+15550177, %2B15550177, +155501770", "tel:*, *, +155501770", false},
		{"+14155550100", "(415) 555-0100, +1 415.555.0100 or 0014155550100", "*, * or *", false},
		{"+14155550100", "+44 415 555 0100, 555-0100, 24155550100", "+44 415 555 0100, 555-0100, 24155550100", false},
		{"+447700900123", "07700 900123 (+44 (0)7700 900123)", "* (*)", false},
		{"415 555 0100", "415-555-0100, +44 415 555 0100", "*, +44 415 555 0100", false},
		{"Zoë Müller", `"Zo\u00eb M\u00fcller" ZOË MÜLLER Zo%C3%AB+M%C3%BCller`, `"*" * *`, false},
		{"山田太郎", "山田太郎さんから電話", "*さんから電話", false},
	} {
		name := NameOf(test.subject)
		got := name.Replace(test.text, "*")
		if got != test.want || name.MayBeIn(got) != test.unsure {
			t.Errorf("%s in %s: got %s, unsure %t", test.subject, test.text, got, name.MayBeIn(got))
		}
	}
}

func TestWhoseARejectedRecordIs(t *testing.T) {
	for _, test := range []struct {
		subject, text string
		owns, holds   bool
	}{
		{"cust-42", `{"subject":"cust-42"}`, true, true},
		{"cust-42", `{"subject":"cust-420"}`, false, false},
		{"cust-42", `{"subject":"cust-55","material":{"referrer":"cust-42"}}`, false, true},
		{"cust-42", `{"operation":"POST /customers/cust-42/messages"}`, true, true},
		{"ann@example.com", `{"material":"to=Ann%40example.com&n=1"}`, true, true},
		{"cust-42", `{"subject":"cust-42", "cut sho`, true, true},
		{"42", `{"subject":42}`, true, true},
		{"42", `{"material":{"quantity":42}}`, false, false},
	} {
		tombstone, unread := testKeys.NewTombstone(test.subject, erasedAt), ReadUnread(test.text)
		if tombstone.OwnsUnread(unread) != test.owns || tombstone.IsInUnread(unread) != test.holds {
			t.Errorf("%s in %s: owns %t, holds %t", test.subject, test.text, tombstone.OwnsUnread(unread), tombstone.IsInUnread(unread))
		}
	}
}
