package secret

import (
	"encoding/base64"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/zricethezav/gitleaks/v8/detect"
	"github.com/zricethezav/gitleaks/v8/report"

	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

// TestFindAgreesWithGitleaks makes up tokens of every provider's shape, and
// expects to find those that gitleaks' own detector does.
func TestFindAgreesWithGitleaks(t *testing.T) {
	detector, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	confirmed := 0
	for _, provider := range gitleaksShapes {
		// A word ends at "@", and this address has one in its middle.
		if provider.id == "microsoft-teams-webhook" {
			continue
		}
		pattern, err := syntax.Parse(provider.regex, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		const samples = 10
		var missed []string
		for range samples {
			text := "then use " + sample(pattern, random) + " to log in"
			if !slices.ContainsFunc(detector.DetectString(text), func(found report.Finding) bool { return found.RuleID == provider.id }) {
				continue
			}
			if confirmed++; len(Find(text)) == 0 {
				missed = append(missed, text)
			}
		}
		// A short token can by chance read as a word.
		if len(missed) > 1 {
			t.Errorf("%s: missed %d of %d, such as %q", provider.id, len(missed), samples, missed[0])
		}
	}
	if confirmed < 500 {
		t.Errorf("gitleaks confirmed only %d tokens", confirmed)
	}
}

// sample returns a random string that a pattern matches.
func sample(pattern *syntax.Regexp, random *rand.Rand) string {
	const typicalLength = 48
	parts := pattern.Sub
	switch pattern.Op {
	case syntax.OpLiteral:
		if pattern.Flags&syntax.FoldCase != 0 {
			return strings.ToLower(string(pattern.Rune))
		}
		return string(pattern.Rune)
	case syntax.OpCharClass:
		return sampleClass(pattern.Rune, random)
	case syntax.OpAnyCharNotNL:
		return "."
	case syntax.OpAlternate:
		parts = parts[random.IntN(len(parts)):][:1]
	case syntax.OpPlus, syntax.OpStar:
		parts = slices.Repeat(parts, typicalLength)
	case syntax.OpRepeat:
		count := max(pattern.Min, typicalLength)
		if pattern.Max >= 0 {
			count = min(count, pattern.Max)
		}
		parts = slices.Repeat(parts, count)
	default:
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(sample(part, random))
	}
	return text.String()
}

func sampleClass(ranges []rune, random *rand.Rand) string {
	var members []rune
	for bounds := range slices.Chunk(ranges, 2) {
		for member := max(bounds[0], ' '); member <= min(bounds[1], '~'); member++ {
			// Padding stands only at the end of a real token.
			if member != '=' && member != '\\' {
				members = append(members, member)
			}
		}
	}
	if len(members) == 0 {
		return ""
	}
	return string(members[random.IntN(len(members))])
}

func TestFindSeesPastEscapes(t *testing.T) {
	token := secrettest.Token(secrettest.GitHub, "")
	for lead, want := range map[string]int{`\u001b[1;32m`: 1, "token%3D": 1, `\u003d`: 1, `\t`: 1, "Zm": 0} {
		if got := Find(lead + token); len(got) != want {
			t.Errorf("after %s: got %+v", lead, got)
		}
	}
}

func TestFindPassesOverCiphertext(t *testing.T) {
	noise := make([]byte, 600)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	blob, token := base64.RawURLEncoding.EncodeToString(noise), secrettest.Token(secrettest.GitHub, "")
	for text, want := range map[string]int{blob + "-" + token + "-" + blob: 0, blob + "=" + token: 1, token + "." + blob: 1, "nextPageToken=" + blob: 0} {
		if got := Find(text); len(got) != want {
			t.Errorf("got %+v, want %d", got, want)
		}
	}
}
