package dotenv

import (
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	compose "github.com/compose-spec/compose-go/v2/dotenv"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

func TestParseAgreesWithCompose(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	compared := 0
	for range 2000 {
		var text strings.Builder
		for line := range 3 {
			quote := pick("", "", `"`, "'")
			text.WriteString(pick("", "", "export ", "  ", "# ") + "NAME" + strconv.Itoa(line) + pick("=", "=", " = ", ": ") + quote + "x")
			for range random.IntN(4) {
				text.WriteString(pick("y", " ", "#", " #", "=", ":", `\n`, `\t`, `\\`, `\"`, `\'`, `\z`, "é"))
			}
			text.WriteString(quote + pick("", "", " ", " # note") + pick("\n", "\n\n", "\r\n"))
		}
		theirs, err := compose.UnmarshalWithLookup(text.String(), func(string) (string, bool) { return "", false })
		if err != nil {
			continue
		}
		compared++
		ours := map[string]string{}
		entries, _ := Parse(doc.NewSource(".env", text.String()))
		for _, entry := range entries {
			ours[entry.Name] = entry.Value
		}
		if !maps.Equal(ours, theirs) {
			t.Fatalf("%q\n ours   %q\n theirs %q", text.String(), ours, theirs)
		}
	}
	if compared < 1000 {
		t.Errorf("Compose accepted only %d files", compared)
	}
}
