package auth

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samekey/samekey/internal/base/fault"
)

func TestWithinIsWhatBothRolesMay(t *testing.T) {
	for _, role := range Roles {
		for _, limit := range Roles {
			for _, permission := range grants[Admin] {
				want := Actor{Role: role}.May(permission) && Actor{Role: limit}.May(permission)
				if got := (Actor{Role: role.Within(limit)}).May(permission); got != want {
					t.Errorf("%s within %s may %s: %t", role, limit, permission, got)
				}
			}
		}
	}
}

func TestPasswords(t *testing.T) {
	longest := strings.Repeat("x", maxPasswordBytes)
	for _, test := range []struct {
		name, chosen, typed string
		matches             bool
	}{
		{"the longest", longest, longest, true},
		{"more than bcrypt reads", longest, longest + "y", false},
		{"an accent typed either way", "caf\u00e9 au lait, please", "cafe\u0301 au lait, please", true},
		{"spaces count", "twelve letters ", "twelve letters", false},
	} {
		hash, err := HashPassword(test.chosen)
		if got := (Person{PasswordHash: hash}).HasPassword(test.typed); err != nil || got != test.matches {
			t.Errorf("%s: matches is %t, %v", test.name, got, err)
		}
	}
	for _, refused := range []string{"", "eleven only", strings.Repeat("é", 11), longest + "x", strings.Repeat("é", 37), "twelve letters\x00"} {
		if _, err := HashPassword(refused); !fault.Invalid.Is(err) {
			t.Errorf("%q: %v", refused, err)
		}
	}
}

func TestNewPersonNamesTheFieldAtFault(t *testing.T) {
	for _, test := range []struct{ name, email, role, field string }{
		{" ", "ana@example.com", "admin", "name"},
		{strings.Repeat("a", MaxNameLength+1), "ana@example.com", "admin", "name"},
		{"Ana", "ana", "admin", "email"},
		{"Ana", "Ana <ana@example.com>", "admin", "email"},
		{"Ana", "ana@example.com, ben@example.com", "admin", "email"},
		{"Ana", "ana@example.com", "owner", "role"},
	} {
		_, err := NewPerson(test.name, test.email, Role(test.role), time.Time{})
		if refusal, ok := err.(*fault.Error); !ok || refusal.Details["field"] != test.field { //nolint:errorlint // never wrapped
			t.Errorf("%+v: %v", test, err)
		}
	}
}

func TestGroupsGiveOneRole(t *testing.T) {
	groups := Groups{Admin: {"platform"}, Operator: {"support"}, Auditor: {"risk"}, Viewer: {"staff"}}
	for memberOf, want := range map[string]Role{
		"": "", "Support sales": "", "staff": Viewer, "staff risk": Auditor, "risk support": Operator, "support platform": Admin,
	} {
		if got := groups.RoleOf(strings.Fields(memberOf)); got != want {
			t.Errorf("a member of %q is %q, want %q", memberOf, got, want)
		}
	}
}

func TestClaimsAsProvidersWriteThem(t *testing.T) {
	got := identityOf("issuer", "7", map[string]any{"email": "Ana@Example.com", "email_verified": "true", "roles": "support"}, "roles")
	if got.Name != "ana@example.com" || !*got.EmailVerified || !slices.Equal(got.Groups, []string{"support"}) {
		t.Errorf("bare strings: %+v", got)
	}
	got = identityOf("issuer", "7", map[string]any{"name": strings.Repeat("語", 140), "groups": []any{"a", 1.0, "b"}},
		"groups")
	if got.Name != strings.Repeat("語", MaxNameLength) || got.EmailVerified != nil ||
		!slices.Equal(got.Groups, []string{"a", "b"}) {
		t.Errorf("a long name and a mixed list: %+v", got)
	}
}
