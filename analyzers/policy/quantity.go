package policy

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// units are in seconds or bytes. A bare number counts itself.
var units = map[string]float64{
	"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400,
	"b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
}

var withoutSpacing = strings.NewReplacer(" ", "", "_", "", "+", "")

// quantity adds up a count, duration or size that the schema has accepted. It saturates rather than wraps.
func quantity(written string) int64 {
	const digits, letters = "0123456789.", "abcdefghijklmnopqrstuvwxyz"
	total := 0.0
	for rest := strings.ToLower(withoutSpacing.Replace(written)); rest != ""; {
		unit := strings.TrimLeft(rest, digits)
		next := strings.TrimLeft(unit, letters)
		amount, err := strconv.ParseFloat(rest[:len(rest)-len(unit)], 64)
		if err != nil {
			break
		}
		total += amount * units[unit[:len(unit)-len(next)]]
		rest = next
	}
	if total >= math.MaxInt64 {
		return math.MaxInt64
	}
	return int64(math.Ceil(total))
}

// lifetime reads `expires`. An invalid one says nothing.
func lifetime(setting field) fact.Lifetime {
	switch ends := fact.Expiry(setting.or(string(fact.Never))); ends {
	case "", fact.WithRun, fact.Never:
		return fact.Lifetime{Ends: ends}
	default:
		seconds := min(quantity(setting.text()), math.MaxInt64/int64(time.Second))
		return fact.Lifetime{Ends: fact.AfterDuration, Duration: time.Duration(seconds) * time.Second}
	}
}
