package erasure

import "time"

// A Receipt says what an erasure removed or, in a preview, would remove. It holds none of it.
type Receipt struct {
	// ID and At are set once it is done.
	ID string    `json:"id,omitzero"`
	At time.Time `json:"erased_at,omitzero"`
	// Pseudonym is what stands for the subject from then on.
	Pseudonym string `json:"pseudonym"`
	Records   int    `json:"records"`
	// Cases lose the subject's content, and all that people wrote on them.
	Cases []string `json:"cases"`
	// Unfinished are those of the cases that are not closed. Their requests can no longer be sent.
	Unfinished []string `json:"unfinished_cases"`
	// Held are those under legal hold, any of which stops the erasure.
	Held []string `json:"held_cases"`
}
