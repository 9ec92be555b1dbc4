package egress

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Name returns a host name or address in the spelling of facts.
func Name(written string) fact.HostPattern {
	return fact.HostPattern(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(written)), "."))
}

// Domain returns the patterns for a name and everything below it.
func Domain(name string) []fact.HostPattern {
	return []fact.HostPattern{Name(name), "**." + Name(name)}
}

// LabelGlob returns the narrowest pattern that takes in a glob whose "*" stays
// within a label. "*example.com" gives "*.com": anyone can register a match.
func LabelGlob(glob string) fact.HostPattern {
	name := string(Name(glob))
	last := strings.LastIndexAny(name, "*?]")
	if last < 0 {
		return fact.HostPattern(name)
	}
	_, base, _ := strings.Cut(name[last:], ".")
	switch {
	case base == "":
		return fact.AnyHost
	case strings.Contains(name, "**"), strings.Contains(name[:last], "."):
		return fact.HostPattern("**." + base)
	}
	return fact.HostPattern("*." + base)
}

// DeepGlob does the same for a glob whose "*" crosses dots.
func DeepGlob(glob string) fact.HostPattern { return LabelGlob(strings.ReplaceAll(glob, "*", "**")) }

// Below returns the path globs that take in every path with a prefix, or nil for all paths.
func Below(prefix string) []string {
	switch {
	case strings.Trim(prefix, "/") == "":
		return nil
	case strings.HasSuffix(prefix, "/"):
		return []string{prefix + "**"}
	}
	return []string{prefix + "*", prefix + "*/**"}
}

// Methods returns HTTP methods in upper case, or nil when they amount to all.
func Methods(written ...string) []string {
	var methods []string
	for _, method := range written {
		if method == "*" || method == "" {
			return nil
		}
		methods = append(methods, strings.ToUpper(method))
	}
	return methods
}
