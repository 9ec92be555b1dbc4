package policy

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// versionKey is the field that every policy has.
const versionKey = "bulkhead"

// cueSyntax is the one syntax that is evaluated rather than parsed.
const cueSyntax doc.Syntax = "CUE"

var (
	keyWithValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bbulkhead["']?\s*([:=])`) })
	// versionLine recognises a policy that does not parse as data: CUE, or a broken file.
	versionLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(["']?|\s*\{?\s*")bulkhead["']?\s*[:=]\s*["']?v\d+\b`)
	})
)

// sections are the top-level fields that only a policy has.
var sections = []string{"sandbox", "egress", "identity", "control", "within", "appliesTo"}

// otherFields are top-level fields of bulkhead's other documents: settings, containment suites and saved results.
var otherFields = []string{"findings", "exceptions", "exclude", "severity", "guests", "suite", "tests", "probes", "launcher"}

func sniff(text string) bool {
	if !strings.Contains(text, versionKey) || !keyWithValue().MatchString(text) {
		return false
	}
	document, err := doc.Parse(doc.NewSource("", text), guessSyntax(text))
	if err != nil {
		return versionLine().MatchString(text)
	}
	return slices.ContainsFunc(document.Roots, declaresPolicy)
}

// declaresPolicy tells a policy from the settings of libraries that have a bulkhead of their own.
func declaresPolicy(root *doc.Node) bool {
	version := root.Get(versionKey)
	if version == nil || isOtherDocument(root) {
		return false
	}
	number, isVersion := strings.CutPrefix(strings.ToLower(version.Text()), "v")
	return hasAny(root, sections) || isVersion && strings.IndexAny(number, "0123456789") == 0
}

func isOtherDocument(root *doc.Node) bool {
	return hasAny(root, otherFields) && !hasAny(root, sections)
}

func hasAny(root *doc.Node, keys []string) bool {
	return slices.ContainsFunc(root.Members(), func(member *doc.Node) bool { return slices.Contains(keys, member.Key) })
}

// isOtherFile reports whether a file's place gives it another meaning, as for a workflow that runs bulkhead.
func isOtherFile(file *analyzers.File) bool {
	name := "/" + analyzers.Fold(file.Path)
	isSettings := strings.HasSuffix(strings.TrimSuffix(name, path.Ext(name)), "/.bulkhead/config")
	isWorkflow := strings.HasSuffix(path.Dir(name), "/workflows") && !versionLine().MatchString(file.Text)
	return file.Supply == "" && (isSettings || isWorkflow)
}

func syntaxOf(file *analyzers.File) doc.Syntax {
	switch strings.ToLower(path.Ext(file.Path)) {
	case ".yaml", ".yml":
		return doc.YAML
	case ".json":
		return doc.JSON
	case ".toml":
		return doc.TOML
	case ".cue":
		return cueSyntax
	}
	return guessSyntax(file.Text)
}

// guessSyntax serves text that has no name. YAML also reads JSON.
func guessSyntax(text string) doc.Syntax {
	if match := keyWithValue().FindStringSubmatch(text); match != nil && match[1] == "=" {
		return doc.TOML
	}
	return doc.YAML
}
