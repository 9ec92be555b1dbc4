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

// Request returns the part of an opt-in condition that the user has to ask for.
func Request(condition string) string {
	// Nested puts it last. What is quoted may have the same word in it.
	start, isQuoted := 0, false
	for i := range len(condition) {
		if isQuoted = isQuoted != (condition[i] == '`'); !isQuoted && strings.HasPrefix(condition[i:], " and ") {
			start = i + len(" and ")
		}
	}
	return condition[start:]
}

// IsWider reports whether a condition plainly asks less than another.
func IsWider(condition, other string) bool {
	if IsOptIn(condition) != IsOptIn(other) {
		return IsOptIn(other)
	}
	return condition == "" || strings.HasPrefix(other, condition+" and ")
}
