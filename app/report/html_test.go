package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// inBrowser returns a page's document once its scripts have run.
func inBrowser(t *testing.T, page string) string {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, "report.html")
	must(t, os.WriteFile(file, []byte(page), 0o600))
	flags := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --dump-dom`)
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium does not start as root otherwise
	}
	document, err := exec.CommandContext(t.Context(), testtool.Need(t, "chromium"), append(flags, "--user-data-dir="+filepath.Join(dir, "profile"), file)...).Output()
	must(t, err)
	return string(document)
}

func TestPageRunsUnderItsOwnPolicy(t *testing.T) {
	document := inBrowser(t, rendered(t, "html", largeAudit(5000)))
	if all, beyond := strings.Count(document, "<article"), strings.Count(document, `class="beyond"`); all != 5000 || beyond != 4950 {
		t.Errorf("%d findings, %d of them beyond the first page", all, beyond)
	}
}

func TestPageFilters(t *testing.T) {
	// The page's policy would refuse the script that plays the user.
	page := strings.Replace(rendered(t, "html", largeAudit(100)), "Content-Security-Policy", "", 1) + `<script>
		const form = document.getElementById("filters"), seen = [];
		const note = () => seen.push(document.querySelectorAll("article:not([hidden], .beyond)").length);
		note();
		document.getElementById("more").click(); note();
		document.querySelector(".boundary[data-show=egress]").click(); note();
		form.querySelector("[value=info]").click(); note();
		form.elements.text.value = "SERVICE-1 opens"; form.dispatchEvent(new Event("input")); note();
		document.title = seen.join(" ");
	</script>`
	if got := regexp.MustCompile(`<title>(.*)</title>`).FindStringSubmatch(inBrowser(t, page))[1]; got != "50 100 50 40 6" {
		t.Errorf("findings shown after each step: %s", got)
	}
}

func TestBoundaryStates(t *testing.T) {
	result := sampleAudit("billing", sampleFinding("execution/privileged", finding.Critical, "a"), openEgress("a"), sampleFinding("identity/secret-env", finding.Low, "a"))
	filtered := sampleAudit("billing")
	filtered.Options.MinSeverity = finding.High
	for want, each := range map[string]finding.Result{
		"Open, Weakened, No gap found, No gap found":                 result,
		"Partly unread, Partly unread, Partly unread, Partly unread": sampleAudit("billing", sampleFinding("input/unreadable", finding.High, "a")),
		"Not examined, Not examined, Not examined, Not examined":     {},
		"Nothing high, Nothing high, Nothing high, Nothing high":     filtered,
		"": {Target: finding.Target{Kind: finding.TargetDiff}},
	} {
		var states []string
		for _, boundary := range newPageView(each, Options{}).Boundaries {
			states = append(states, boundary.State)
		}
		if got := strings.Join(states, ", "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func BenchmarkFormats(b *testing.B) {
	result := largeAudit(5000)
	result.Inventory = withInventory("a").Inventory
	for _, format := range Formats() {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				rendered(b, Format(format), result)
			}
		})
	}
}
