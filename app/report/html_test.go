package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
	"github.com/bulkhead-lint/bulkhead/rules"
)

// inChromium opens a page with some flags, and returns what Chromium prints.
func inChromium(tb testing.TB, page string, flags ...string) string {
	tb.Helper()
	dir := tb.TempDir()
	file := filepath.Join(dir, "report.html")
	must(tb, os.WriteFile(file, []byte(page), 0o600))
	flags = append(flags, strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync")...)
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium does not start as root otherwise
	}
	document, err := exec.CommandContext(tb.Context(), testtool.Need(tb, "chromium"), append(flags, "--user-data-dir="+filepath.Join(dir, "profile"), file)...).Output()
	must(tb, err)
	return string(document)
}

// played runs a script that plays the user, which the page's policy would refuse, and returns what it saw.
func played(tb testing.TB, result finding.Result, script string) string {
	tb.Helper()
	page := strings.Replace(rendered(tb, "html", result), "Content-Security-Policy", "", 1) + `<script>
		const form = document.getElementById("filters"), seen = [];
		const choose = (name, text) => {
			const field = form.elements[name];
			field.value = field.options ? Array.from(field.options).find((option) => option.text === text).value : text;
			form.dispatchEvent(new Event("input"));
		};` + script + `
		document.documentElement.replaceChildren("[[" + seen.join(" ") + "]]");
	</script>`
	saw := regexp.MustCompile(`\[\[([^"]*)\]\]`).FindStringSubmatch(inChromium(tb, page, "--dump-dom"))
	if saw == nil {
		tb.Fatal("the script did not finish")
	}
	return saw[1]
}

func TestPageRunsUnderItsOwnPolicy(t *testing.T) {
	if shown := strings.Count(inChromium(t, rendered(t, "html", largeAudit(manyFindings)), "--dump-dom"), "<article data-key"); shown != 20 {
		t.Errorf("%d findings are built, want ten of each cause", shown)
	}
}

func TestPageHasEveryFindingWithoutItsScript(t *testing.T) {
	for _, size := range []int{100, manyFindings} {
		_, appendix, _ := strings.Cut(rendered(t, "html", largeAudit(size)), `id="appendix"`)
		if got := strings.Count(appendix, "<article data-key"); got != size {
			t.Errorf("the appendix has %d of %d findings", got, size)
		}
	}
}

func TestPageFilters(t *testing.T) {
	// Each step notes how many findings match, and how many are built. A large report prints no appendix unless asked.
	const script = `
		const note = () => seen.push((parseInt(document.getElementById("matches").textContent) || "all") + "/" + document.querySelectorAll(".cause article").length);
		note();
		document.querySelector(".cause button").click(); note();
		choose("target", "repo-1"); note();
		choose("owner", "@acme/team-1"); note();
		choose("group", "egress"); note();
		form.querySelector("[value=info]").click(); note();
		dispatchEvent(new Event("beforeprint")); seen.push(document.querySelectorAll("#every article").length);
		choose("text", "repo-1/SERVICE-7/ opens"); note();
		form.querySelector("[type=reset]").click(); note();
		choose("owner", "No owner"); note();
		document.querySelector(".boundary[data-value=egress]").click(); note();
		document.querySelector(".ranking a").click(); note();
		choose("text", "<b>&'"); note();`
	for targets, want := range map[int]string{
		2:                   "all/20 all/60 60/20 20/20 10/10 8/8 8 1/1 all/20 40/20 60/10 60/20 1/1",
		manyFindings/60 + 1: "all/20 all/60 60/20 20/20 10/10 8/8 0 1/1 all/20 680/20 1020/10 60/20 1/1",
	} {
		fleet := largeFleet(targets, 60)
		fleet.Findings[0].Excerpt = "<b>&'"
		if got := played(t, fleet, script); got != want {
			t.Errorf("%d targets:\n got %s\nwant %s", targets, got, want)
		}
	}
}

func TestHostileTextStaysTextOnceTheScriptShowsIt(t *testing.T) {
	for _, size := range []int{5, manyFindings} {
		result := largeAudit(size)
		result.Findings[0].Message, result.Findings[0].Owners = "</noscript>\n<article><img src=x>", []string{`"><img src=x>`}
		const script = `seen.push(document.images.length, document.querySelector("[data-group=execution] article").textContent.includes("<article><img src=x>"));`
		if got := played(t, result, script); got != "0 true" {
			t.Errorf("%d findings: %s", size, got)
		}
	}
}

// The rest is cut off, since a PDF tells only how many pages it has.
func TestTheFirstPageIsOneSheet(t *testing.T) {
	for _, targets := range []int{1, 12, 1000} {
		fleet := largeFleet(targets, 5)
		for i, rule := range rules.All()[:frontFixes] {
			fleet.Findings[i].Rule, fleet.Findings[i].Fix = rule.ID, strings.Repeat("Take the setting out. ", 9)
			fleet.Skipped = append(fleet.Skipped, fact.Skipped{Target: "repo-0", Path: "vendor", Reason: strings.Repeat("for a reason ", 8+i)})
		}
		fleet.Notes = []string{strings.Repeat("A note. ", 20), "Another."}
		front, _, _ := strings.Cut(rendered(t, "html", fleet), "<section id=")
		file := filepath.Join(t.TempDir(), "front.pdf")
		inChromium(t, front, "--print-to-pdf="+file, "--no-pdf-header-footer")
		printed, err := os.ReadFile(file)
		must(t, err)
		if pages := strings.Count(string(printed), "/Type /Page\n"); pages != 1 {
			t.Errorf("%d targets take %d pages", targets, pages)
		}
	}
}

// BenchmarkPageInChromium reports the times that the browser measures, layout included.
func BenchmarkPageInChromium(b *testing.B) {
	fleet := largeFleet(1000, 50)
	for b.Loop() {
		times := played(b, fleet, `
			const time = (act, start = performance.now()) => { act(); document.body.offsetHeight; seen.push(performance.now() - start); };
			time(() => {}, 0);
			time(() => choose("owner", "@acme/team-1"));
			time(() => choose("target", "repo-500"));
			form.reset();
			time(() => choose("text", "service-4"));
			time(() => choose("text", "service-42"));`)
		for i, unit := range strings.Fields("ms/open ms/owner ms/target ms/first-search ms/search") {
			milliseconds, err := strconv.ParseFloat(strings.Fields(times)[i], 64)
			must(b, err)
			b.ReportMetric(milliseconds, unit)
		}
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
		for _, boundary := range frontOf(each, Options{}).Boundaries {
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
