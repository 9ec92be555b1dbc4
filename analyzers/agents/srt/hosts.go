package srt

import (
	"net/netip"
	"strconv"
	"strings"
)

// IsDomain reports whether a text is "localhost", a name with a dot, or "*." before such a name.
func IsDomain(text string) bool {
	name, isWildcard := strings.CutPrefix(text, "*.")
	if isWildcard && strings.Contains(name, "..") || !isWildcard && strings.Contains(name, "*") {
		return false
	}
	return text == "localhost" || strings.Contains(name, ".") && strings.Trim(name, ".") == name && !strings.ContainsAny(name, "/:")
}

func isIPv6(text string) bool {
	parsed, err := netip.ParseAddr(text)
	return err == nil && parsed.Is6()
}

func isRange(text string) bool {
	_, asAddress := netip.ParseAddr(text)
	_, asRange := netip.ParsePrefix(text)
	return asAddress == nil || asRange == nil
}

func withoutPort(entry string) string {
	colon := strings.LastIndex(entry, ":")
	if _, err := strconv.ParseUint(entry[colon+1:], 10, 16); colon >= 0 && err == nil && entry[colon+1] != '0' {
		return entry[:colon]
	}
	return entry
}

func isAllowedEntry(entry string) bool {
	host := withoutPort(entry)
	return IsDomain(host) || strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") && isIPv6(host[1:len(host)-1])
}

func isDeniedEntry(entry string) bool { return withoutPort(entry) == "*" || isAllowedEntry(entry) }

func hostOfRule(rule string) string {
	host, _, _ := strings.Cut(rule, "/")
	return host
}

// hosts holds the entries of a list of domains, without their ports.
type hosts map[string]bool

func hostsOf(entries []string) hosts {
	set := hosts{}
	for _, entry := range entries {
		set[strings.ToLower(withoutPort(entry))] = true
	}
	return set
}

// take reports whether an entry covers all that a name or wildcard stands for.
func (h hosts) take(host string) bool {
	const longestName = 255
	host = strings.ToLower(host)
	for dot := max(0, len(host)-longestName); dot < len(host); dot++ {
		if host[dot] == '.' && h["*"+host[dot:]] {
			return true
		}
	}
	return h[host]
}
