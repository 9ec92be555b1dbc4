package export_test

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/export"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/link"
)

// TestMain fixes the seed. Pass -rapid.seed for other policies.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

const policyFile = "bulkhead.yaml"

// exportFiles are where each target's settings are read from.
var exportFiles = map[export.Target]string{
	"docker": "run.sh", "bwrap": "run.sh", "compose": "compose.yaml", "kubernetes": "pod.yaml",
	"squid": "squid.conf", "claude": "managed-settings.json", "codex": ".codex/config.toml",
	"codex-requirements": "etc/codex/requirements.toml", "cursor": ".cursor/sandbox.json", "copilot": "etc/github-copilot/managed-settings.json",
}

// read analyses files. A policy, if given, is supplied as --policy does.
func read(files map[string]string, policy string) fact.Set {
	tree := fstest.MapFS{}
	target := &analyzers.Target{Tree: tree, Place: analyzers.Repository}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		tree[name] = &fstest.MapFile{Data: []byte(files[name])}
		target.Files = append(target.Files, analyzers.Entry{Name: name})
	}
	if policy == "" {
		return engine.Analyze(target)
	}
	file := analyzers.NewFile(policyFile, []byte(policy))
	file.Supply = analyzers.SuppliedPolicy
	return engine.Analyze(target, engine.Supplied{File: file, Format: builtin.Registry().Format("policy")})
}

func exported(t rapid.TB, policy string, target export.Target, options export.Options) export.Export {
	t.Helper()
	subject := read(nil, policy).Subjects[0]
	if problem := fact.First[fact.Problem](subject); problem != nil {
		t.Fatalf("%s: %s\n%s", problem.At, problem.Reason, policy)
	}
	written, err := export.To(target, subject, options)
	if err != nil {
		t.Fatal(err)
	}
	return written
}

// misread reports whether a finding says that a file was not understood.
func misread(found finding.Finding) bool {
	return slices.Contains([]finding.RuleID{"input/unreadable", "control/invalid-config", "policy/invalid"}, found.Rule)
}

// driftField returns the field of the policy that a drift goes past. An excess over a list has no one line there.
func driftField(found finding.Finding, fields []string) string {
	if limit := found.Related[len(found.Related)-1]; fields[limit.Line] != "" {
		return fields[limit.Line]
	}
	for witness, field := range map[string]string{"reading": "sandbox.mounts", "connecting": "sandbox.mounts", "the image": "sandbox.image"} {
		if strings.HasPrefix(found.Message, "This allows "+witness) {
			return field
		}
	}
	return "no field"
}

func TestAnExportDriftsOnlyWhereItSays(t *testing.T) {
	for target, file := range exportFiles {
		t.Run(string(target), rapid.MakeCheck(func(t *rapid.T) {
			policy, fields := generatePolicy(t)
			written := exported(t, policy, target, export.Options{ByHost: oneOf(t, false, true)})
			set := read(map[string]string{file: written.Text}, policy)
			result := engine.Judge(set, engine.Options{})
			if len(result.Examined) < 2 {
				t.Fatalf("the export was not recognised:\n%s", written.Text)
			}
			for _, found := range result.Findings {
				named := func(gap export.Gap) bool {
					return !gap.Denied && !strings.HasPrefix(gap.Reason, "the expiry") && strings.HasPrefix(gap.Field, driftField(found, fields))
				}
				if misread(found) || found.Rule == "policy/drift" && !slices.ContainsFunc(written.Gaps, named) {
					t.Fatalf("%s: %s %v\n%s\n%s", found.Location, found.Message, found.Related, policy, written.Text)
				}
			}
		}))
	}
}

func TestADescriptionShowsNoDrift(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		files := map[string]string{}
		for _, target := range append(someOf[export.Target](t, "docker", "bwrap", "kubernetes", "claude", "codex"), "compose") {
			policy, _ := generatePolicy(t)
			files[exportFiles[target]] = exported(t, policy, target, export.Options{ByHost: true}).Text
		}
		expectNoDrift(t, files)
	})
}

func expectNoDrift(t rapid.TB, files map[string]string) {
	t.Helper()
	described, err := export.Describe(link.Resolve(read(files, "").Subjects, link.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	files["described."+policyFile] = described
	for _, found := range engine.Judge(read(files, ""), engine.Options{}).Findings {
		inPolicy := found.Location.Path == "described."+policyFile
		if found.Rule == "policy/drift" || inPolicy && (misread(found) || found.Rule == "control/ineffective-setting") {
			t.Fatalf("%s: %s\n%s\n%s", found.Location, found.Message, files[found.Location.Path], described)
		}
	}
}

func TestWhatAPolicyCannotSpellIsNotPromised(t *testing.T) {
	expectNoDrift(t, map[string]string{
		"[x]/compose.yaml": "services:\n  claude:\n    image: a\n    privileged: true\n    volumes: [/var/run/docker.sock:/s:ro, '${DATA}:/data']",
		".claude/settings.json": `{"sandbox": {"enabled": true, "network": {"allowedDomains": ["api-*.example.com", "x.example.com"]}},
			"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make a && make b"}]}]}}`,
	})
}

func TestTheStarterHasNoFindings(t *testing.T) {
	if result := engine.Judge(read(map[string]string{policyFile: export.Starter}, ""), engine.Options{}); len(result.Findings) > 0 || len(result.Examined) != 1 {
		t.Errorf("got %+v", result)
	}
}
