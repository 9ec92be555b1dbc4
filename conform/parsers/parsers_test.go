// Package parsers holds bulkhead's parsers to those of the languages: the same files accepted, the same calls, the same strings.
package parsers

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/code/golang"
	"github.com/bulkhead-lint/bulkhead/internal/code/javascript"
	"github.com/bulkhead-lint/bulkhead/internal/code/python"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax/syntaxtest"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

var code = flag.String("code", "", "a folder to compare on, in place of the language's own code")

// A reading is what a language's own parser makes of a file.
type reading struct {
	IsAccepted bool
	// Found holds "START END call ARGUMENTS" and "START END string HEX", in which NUL stands for what is pasted in.
	Found []string
	// Unjudged are stretches where the two trees are meant to differ.
	Unjudged [][2]int
}

func TestPython(t *testing.T) {
	conform.NeedLive(t)
	library := output(t, "python3", "-I", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))")
	paths := sources(t, library, ".py")
	compare(t, paths, ask(t, paths, "python3", "-I", "read.py"))
}

func TestJavaScriptAndTypeScript(t *testing.T) {
	conform.NeedLive(t)
	modules := filepath.Join(os.Getenv("BULKHEAD_ORACLES"), "node_modules", "typescript")
	paths := sources(t, modules, ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
	compare(t, paths, ask(t, paths, "node", "read.mjs", modules))
}

func TestGo(t *testing.T) {
	conform.NeedLive(t)
	paths := sources(t, filepath.Join(output(t, "go", "env", "GOROOT"), "src", "go"), ".go")
	compare(t, paths, readGo)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	text, err := exec.CommandContext(t.Context(), testtool.Need(t, program), args...).Output()
	must(t, err)
	return strings.TrimSpace(string(text))
}

// sources leaves out of a language's own code the packages that were added to it, and its large suite of tests.
func sources(t *testing.T, own string, extensions ...string) (paths []string) {
	t.Helper()
	must(t, filepath.WalkDir(cmp.Or(*code, own), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == filepath.Join(own, "site-packages") || path == filepath.Join(own, "test"):
			return fs.SkipDir
		case entry.Type().IsRegular() && slices.Contains(extensions, filepath.Ext(path)):
			paths = append(paths, path)
		}
		return nil
	}))
	if len(paths) == 0 && *code != "" {
		t.Skip("the folder holds none of this language")
	} else if len(paths) == 0 {
		t.Fatal("there is no code to compare on")
	}
	return paths
}

// ask starts a program that reads the paths, and gives its readings in their order.
func ask(t *testing.T, paths []string, program string, args ...string) func([]byte) reading {
	t.Helper()
	command := exec.CommandContext(t.Context(), testtool.Need(t, program), args...)
	command.Stdin, command.Stderr = strings.NewReader(strings.Join(paths, "\n")), os.Stderr
	stdout, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	answers := json.NewDecoder(stdout)
	return func([]byte) (answer reading) {
		must(t, answers.Decode(&answer))
		return answer
	}
}

func readGo(source []byte) (read reading) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if read.IsAccepted = err == nil; err != nil {
		return read
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ImportSpec, *ast.TypeSpec, *ast.ArrayType, *ast.FieldList:
			return false
		case *ast.CallExpr:
			read.Found = append(read.Found, fmt.Sprintf("%d %d call %d", n.Pos()-1, n.End()-1, len(n.Args)))
		case *ast.BasicLit:
			if value, err := strconv.Unquote(n.Value); err == nil {
				read.Found = append(read.Found, fmt.Sprintf("%d %d string %x", n.Pos()-1, n.End()-1, value))
			}
		}
		return true
	})
	return read
}

func parserOf(path string) syntax.Parser {
	switch filepath.Ext(path) {
	case ".py":
		return python.Parse
	case ".go":
		return golang.Parse
	case ".ts", ".mts", ".cts":
		return javascript.ParseTypeScript
	case ".tsx":
		return javascript.ParseTSX
	}
	return javascript.Parse
}

func compare(t *testing.T, paths []string, read func(source []byte) reading) {
	t.Helper()
	var accepted, refused, size, found int
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(t, err)
		theirs, source := read(text), string(text)
		if !utf8.Valid(text) {
			continue
		}
		nodes, stop := parserOf(path)(source, syntaxtest.Unlimited)
		switch {
		case stop != nil && theirs.IsAccepted:
			t.Errorf("%s: refused, %s: %.60q", path, stop.Reason, source[stop.Offset:])
		case stop != nil:
			refused++
		case !theirs.IsAccepted:
			t.Errorf("%s: accepted, though it is not valid", path)
		default:
			accepted, size, found = accepted+1, size+len(source), found+len(theirs.Found)
			differ(t, path, source, findings(source, nodes), theirs)
		}
	}
	t.Logf("both accept %d files of %d MB, with %d calls and strings; both refuse %d", accepted, size>>20, found, refused)
}

// differ reports the first call or string that only one side has.
func differ(t *testing.T, path, source string, ours map[string]bool, theirs reading) {
	t.Helper()
	onlyOurs := maps.Clone(ours)
	var lone []string
	for _, each := range theirs.Found {
		if delete(onlyOurs, each); !ours[each] {
			lone = append(lone, each)
		}
	}
	for _, each := range slices.AppendSeq(lone, maps.Keys(onlyOurs)) {
		var start, end int
		_, err := fmt.Sscan(each, &start, &end)
		must(t, err)
		if !slices.ContainsFunc(theirs.Unjudged, func(at [2]int) bool { return at[0] <= start && end <= at[1] }) {
			t.Errorf("%s: %.80q (ours: %t) at %.80q", path, each, ours[each], source[start:end])
			return
		}
	}
}

func findings(source string, nodes []syntax.Node) map[string]bool {
	found := map[string]bool{}
	syntax.Walk(nodes, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Call:
			found[fmt.Sprintf("%d %d call %d", n.Start, n.End, len(n.Arguments))] = true
		case *syntax.String:
			// A bare key and Go's zero value have no quotes.
			if strings.ContainsAny(source[n.End-1:n.End], "'\"`") {
				found[fmt.Sprintf("%d %d string %x", n.Start, n.End, valueOf(n))] = true
			}
		}
		return true
	})
	return found
}

func valueOf(literal *syntax.String) (value []byte) {
	for _, part := range literal.Parts {
		if text, isText := part.(*syntax.Text); isText {
			value = append(value, text.Value...)
		} else {
			value = append(value, 0)
		}
	}
	return value
}
