package config_test

import (
	"strings"
	"testing"

	"github.com/samekey/samekey/internal/config"
)

const sound = `# What our receivers do.
grace: 15m
receivers:
  stripe:
    event_id_from: /metadata/order
    approval: [reissue, compensate]

  billing:
    profile: stripe
    # From their manual.
    retention: 24h
    subject_from: "/customer"
    retry_horizon: 1h
    redact:
      - /card/number
      - /card/name
      - /iban
    conflict:
      - status: 409
        code: "used"
      - {status: 422, code: reused}
  sms:
    retention: 1h
keep_records: 400d
`

const soundJSON = `{
  "grace": "15m",
  "receivers": {
    "billing": {
      "profile": "stripe",
      "retention": "24h",
      "redact": ["/iban"]
    },
    "sms": {"retention": "1h"}
  }
}
`

// A slip is what a line was typed as, and a word of what should be said about it.
type slip struct {
	line        int
	typed, says string
}

func TestOrdinarySlipsNameTheirOwnLine(t *testing.T) {
	t.Parallel()
	for text, slips := range map[string]map[string]slip{
		sound: {
			"no space":                        {13, "    retry_horizon:1h", "then a space"},
			"no space in a block's first":     {9, "    profile:stripe", "then a space"},
			"no space in the very first":      {2, "grace:15m", "then a space"},
			"no space in a block's only":      {23, "    retention:1h", "name: value"},
			"no space in the last":            {24, "keep_records:400d", "then a space"},
			"no space in a list's item":       {19, "      - status:409", "then a space"},
			"no space, before a comment":      {5, "    event_id_from:/order # ours: see", "then a space"},
			"no colon":                        {11, "    retention 24h", "colon"},
			"no colon after a receiver":       {8, "  billing", "colon"},
			"no colon after the first":        {4, "  stripe", "colon"},
			"no colon at the top":             {3, "receivers", "colon"},
			"an equals sign":                  {11, "    retention = 24h", "colon"},
			"a semicolon":                     {13, "    retry_horizon; 1h", "colon"},
			"two colons":                      {11, "    retention: : 24h", "quotes"},
			"two settings on a line":          {11, "    retention: 24h lookup: /a", "line of its own"},
			"a space too few":                 {13, "   retry_horizon: 1h", "line up"},
			"a space too many":                {12, `     subject_from: "/customer"`, "line up"},
			"a space too many, after a quote": {13, "     retry_horizon: 1h", "line up"},
			"a block's first too deep":        {9, "      profile: stripe", "line up"},
			"a block's first too shallow":     {9, "   profile: stripe", "line up"},
			"a receiver too shallow":          {22, " sms:", "line up"},
			"a receiver too deep":             {8, "   billing:", "line up"},
			"an item too shallow":             {17, "     - /iban", "line up"},
			"an item's setting too shallow":   {20, `      code: "used"`, "line up"},
			"a setting a level up":            {23, "  retention: 1h", "name: value"},
			"a tab":                           {12, "\tsubject_from: /customer", "tab"},
			"a tab in a block's first":        {9, "\tprofile: stripe", "tab"},
			"no space after a dash":           {16, "      -/card/name", "- item"},
			"no dash":                         {17, "      /iban", "- item"},
			"a list on its name's line":       {14, "    redact: - /a", "line of its own"},
			"an open bracket":                 {6, "    approval: [reissue, compensate", `"]"`},
			"a bracket too many":              {6, "    approval: [reissue]]", "left over"},
			"an open brace":                   {21, "      - {status: 422, code: reused", `"}"`},
			"an open quote, another below":    {12, `    subject_from: "/customer`, "not closed"},
			"an open quote, the last":         {20, `        code: "used`, "not closed"},
			"unlike quotes":                   {12, `    subject_from: '/customer"`, "not closed"},
			"a backslash":                     {20, `        code: "used\d"`, "single quotes"},
			"a star":                          {16, "      - */name", "needs quotes"},
			"an at sign":                      {11, "    retention: @day", "in quotes"},
			"an unknown anchor":               {9, "    profile: *ours", "unknown anchor"},
			"another language's comment":      {7, "  // billing", "colon"},
			"a control character":             {13, "    retry_horizon: 1h\x1b", "control"},
			"a non-breaking space":            {13, "    retry_horizon:\u00a01h", "non-breaking"},
			"a fence":                         {1, "```yaml", "leave out"},
			"a setting twice":                 {13, "    retention: 1h", "already"},
			"a misspelling":                   {13, "    retry_horizen: 1h", "unknown setting"},
			"a duration in words":             {11, "    retention: 24 hours", "duration"},
		},
		soundJSON: {
			"no comma":           {6, `      "retention": "24h"`, `","`},
			"no comma at top":    {2, `  "grace": "15m"`, `","`},
			"an open quote":      {5, `      "profile": "stripe,`, "not closed"},
			"an open bracket":    {7, `      "redact": ["/iban"`, `"]"`},
			"no comma in a line": {9, `    "sms": {"retention": "1h" "profile": "twilio"}`, `","`},
		},
	} {
		parse(t, text)
		for name, s := range slips {
			lines := strings.Split(text, "\n")
			lines[s.line-1] = s.typed
			for _, saved := range []string{strings.Join(lines, "\n"), "\uFEFF" + strings.Join(lines, "\r\n")} {
				_, err := config.Parse([]byte(saved))
				if err == nil || config.LineOf(err) != s.line || !strings.Contains(err.Error(), s.says) {
					t.Errorf("%s: got %v, want line %d and %q", name, err, s.line, s.says)
				}
			}
		}
	}
}
