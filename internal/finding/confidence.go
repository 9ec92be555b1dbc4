package finding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Confidence orders findings by how sure it is that they hold, however much they matter. The zero value is none at all.
type Confidence int

// The confidences, least first.
const (
	Guessed  Confidence = iota + 1 // rests on a guess, such as a name
	Inferred                       // rests on a default or an inference
	Stated                         // the file says so
)

var confidenceNames = []string{"", "low", "medium", "high"}

// ParseConfidence reads a level's name in any letter case.
func ParseConfidence(name string) (Confidence, error) {
	index := slices.Index(confidenceNames, strings.ToLower(name))
	if index < int(Guessed) {
		return 0, fmt.Errorf("unknown confidence %q; use one of %s", name, strings.Join(confidenceNames[Guessed:], ", "))
	}
	return Confidence(index), nil
}

func (c Confidence) String() string { return confidenceNames[c] }

// MarshalText writes the level's name.
func (c Confidence) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads the level's name.
func (c *Confidence) UnmarshalText(text []byte) (err error) {
	if len(text) > 0 {
		*c, err = ParseConfidence(string(text))
	}
	return err
}

// LeftOut is how a result records that it lacks the findings below a confidence.
func (c Confidence) LeftOut(target string) fact.Skipped {
	return fact.Skipped{Path: "findings below " + c.String() + " confidence", Reason: "see --min-confidence", Target: target}
}

// KeepConfident drops the findings below a confidence, and says so for each audit that had one.
func (r *Result) KeepConfident(least Confidence) {
	r.Options.MinConfidence = max(r.Options.MinConfidence, least)
	isNoted := map[string]bool{}
	r.Findings = slices.DeleteFunc(r.Findings, func(found Finding) bool {
		if found.Confidence < least && !isNoted[found.Target] {
			r.Skipped, isNoted[found.Target] = append(r.Skipped, least.LeftOut(found.Target)), true
		}
		return found.Confidence < least
	})
}

// ConfidenceIn rates a value by how it came about.
func ConfidenceIn(state fact.State) Confidence {
	switch state {
	case fact.Stated:
		return Stated
	case fact.Unresolved:
		return Guessed
	default:
		return Inferred
	}
}

// ConfidenceOf rates a route by its least sure stage, and a stage by its surest step.
func ConfidenceOf(steps []Step) Confidence {
	surest, least := map[Stage]Confidence{}, Stated
	for _, step := range steps {
		surest[step.Stage] = max(surest[step.Stage], step.Confidence)
	}
	for _, each := range surest {
		least = min(least, each)
	}
	return least
}
