package analysis

import "github.com/samekey/samekey/internal/domain/cases"

// Targets are the things that audit entries name by id, as they are today, each under the entry's target.
type Targets struct {
	Cases    map[string]*cases.Case
	Problems map[string]Problem
	Bulks    map[string]cases.Bulk
	// Submissions has the names of imports. Verifications has the case of each, or nil if that is gone.
	Submissions   map[string]string
	Verifications map[string]*cases.Case
}
