package fact

import "strings"

// optInSuffix is part of a condition's text, so that it goes wherever the condition is handed on.
const optInSuffix = ", which is not the default"

// OptIn marks a condition that holds only when the user asks, by a flag or a variable that is off by default.
func OptIn(condition string) string { return WithoutOptIn(condition) + optInSuffix }

// WithoutOptIn returns a condition without the mark of OptIn.
func WithoutOptIn(condition string) string { return strings.TrimSuffix(condition, optInSuffix) }

// IsOptIn reports whether a condition has the mark of OptIn.
func IsOptIn(condition string) bool { return strings.HasSuffix(condition, optInSuffix) }

// Nested words a condition that lies within another. The inner one speaks for both, unless only the outer is opt-in.
func Nested(inner, outer string) string {
	switch {
	case inner == "":
		return outer
	case IsOptIn(outer) && !IsOptIn(inner):
		return inner + " and " + outer
	}
	return inner
}
