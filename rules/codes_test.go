package rules

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/rules/wording"
)

// sentenceFor gives the wording of a code, by the package that lists it.
var sentenceFor = map[string]func(fact.Code) string{
	"flaw":   func(code fact.Code) string { return wording.Flaw(fact.Remark{Code: code}) },
	"remedy": func(code fact.Code) string { return wording.Fix(&fact.Fix{Advice: []fact.Remark{{Code: code}}}) },
	"hole": func(code fact.Code) string {
		known, _ := allLoopholes.find(code)
		return string(known.says)
	},
}

// inspectSource visits the code below some folders of the project, without its tests.
func inspectSource(t *testing.T, visit func(at token.Position, node ast.Node), folders ...string) {
	t.Helper()
	files := token.NewFileSet()
	for _, folder := range folders {
		err := filepath.WalkDir(filepath.Join("..", folder), func(name string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
			for node := range ast.Preorder(file) {
				visit(files.Position(node.Pos()), node)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// declaredSentences returns the wording of each code by its name in Go: "flaw.MissingFile".
func declaredSentences(t *testing.T) map[string]string {
	t.Helper()
	sentences := map[string]string{}
	for list, sentenceOf := range sentenceFor {
		taken := map[string]bool{}
		inspectSource(t, func(at token.Position, node ast.Node) {
			if spec, isSpec := node.(*ast.ValueSpec); isSpec {
				code, _ := strconv.Unquote(spec.Values[0].(*ast.CallExpr).Args[0].(*ast.BasicLit).Value)
				if taken[code] || sentenceOf(fact.Code(code)) == "" {
					t.Errorf("%s: the code %s is taken, or has no wording", at, code)
				}
				taken[code], sentences[list+"."+spec.Names[0].Name] = true, sentenceOf(fact.Code(code))
			}
		}, "internal/fact/"+list)
	}
	return sentences
}

func qualifiedName(node ast.Node) string {
	if selector, isSelector := node.(*ast.SelectorExpr); isSelector {
		if owner, isName := selector.X.(*ast.Ident); isName {
			return owner.Name + "." + selector.Sel.Name
		}
	}
	return ""
}

func TestEveryCodeIsWordedAndGivenItsValues(t *testing.T) {
	sentences, used := declaredSentences(t), map[string]bool{}
	inspectSource(t, func(at token.Position, node ast.Node) {
		used[qualifiedName(node)] = true
		call, isCall := node.(*ast.CallExpr)
		if !isCall || call.Ellipsis.IsValid() {
			return
		}
		if method, isMethod := call.Fun.(*ast.SelectorExpr); isMethod && method.Sel.Name == "With" {
			sentence, given := sentences[qualifiedName(method.X)], len(call.Args)
			takes := func(place int) bool { return strings.Contains(sentence, "{"+strconv.Itoa(place)) }
			if sentence != "" && (!takes(given) || takes(given+1)) {
				t.Errorf("%s: %d values do not fit %q", at, given, sentence)
			}
		}
	}, "analyzers", "app", "inspectors", "internal")
	for name := range sentences {
		if !used[name] {
			t.Errorf("nothing states %s", name)
		}
	}
}

func TestAnalyzersHoldNoSentence(t *testing.T) {
	sentence := regexp.MustCompile("^[A-Z`%].* [^ ]*[a-z`][.?]$")
	inspectSource(t, func(at token.Position, node ast.Node) {
		if literal, isLiteral := node.(*ast.BasicLit); isLiteral {
			if text, _ := strconv.Unquote(literal.Value); sentence.MatchString(text) {
				t.Errorf("%s: give %q a code, and word it in rules", at, text)
			}
		}
	}, "analyzers", "inspectors")
}
