// Package golang reads Go into the syntax tree.
package golang

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// base is the position of the first byte of the only file in a set.
const base = 1

const notValid = "the code is not valid Go"

type reader struct {
	syntax.Guard
	source string
	// types are those that the file declares, by name.
	types map[string]ast.Expr
	// results are the named ones of the function at hand.
	results []*ast.Ident
}

// Parse is a syntax.Parser.
func Parse(source string, afford func(steps int) bool) ([]syntax.Node, *syntax.Error) {
	text := []byte(source)
	ends, stop := measure(text, afford)
	var file *ast.File
	if stop == nil {
		file, stop = parse(text)
	}
	if stop != nil {
		// What go/parser makes of a broken file is a guess, so it gets only the whole declarations.
		whole, _ := slices.BinarySearch(ends, stop.Offset)
		if whole == 0 {
			return nil, stop
		}
		if file, _ = parse(text[:ends[whole-1]]); file == nil {
			return nil, stop
		}
	}
	r := &reader{source: source, types: map[string]ast.Expr{}}
	for _, declaration := range file.Decls {
		r.noteTypes(declaration)
	}
	left := file.Decls
	if stop != nil && stop.IsLimit {
		// The allowance is not asked again after a refusal.
		afford = func(int) bool { return false }
	}
	nodes, err := r.Read(afford, func() ([]syntax.Node, bool) {
		if len(left) == 0 {
			return nil, false
		}
		first := left[0]
		left = left[1:]
		r.checkDepth(first)
		return r.declaration(nil, first), true
	})
	return nodes, cmp.Or(err, stop)
}

// checkDepth bounds and pays for spans before any is taken, as go/ast goes down a whole chain to find where it starts.
func (r *reader) checkDepth(declaration ast.Decl) {
	const linksInStep = 64
	start, depth := int(declaration.Pos())-base, 0
	ast.Inspect(declaration, func(node ast.Node) bool {
		if node == nil {
			depth--
			r.Leave()
		} else {
			depth++
			r.Enter(start)
			r.Spend(start, depth/linksInStep)
		}
		return true
	})
}

// measure pays for the tokens before go/parser spends memory on them, and finds where each declaration ends.
func measure(text []byte, afford func(steps int) bool) (ends []int, stop *syntax.Error) {
	var tokens scanner.Scanner
	var guard syntax.Guard
	_, stop = guard.Read(afford, func() ([]syntax.Node, bool) {
		fail := func(at token.Position, _ string) { syntax.Fail(at.Offset, notValid) }
		tokens.Init(token.NewFileSet().AddFile("", base, len(text)), text, fail, 0)
		for brackets := 0; ; {
			position, kind, _ := tokens.Scan()
			offset := int(position) - base
			guard.Step(offset)
			switch kind {
			case token.EOF:
				return nil, false
			case token.LPAREN, token.LBRACK, token.LBRACE:
				brackets++
				guard.Enter(offset)
			case token.RPAREN, token.RBRACK, token.RBRACE:
				brackets--
				guard.Leave()
			case token.SEMICOLON:
				if brackets == 0 {
					ends = append(ends, offset)
				}
			}
		}
	})
	return ends, stop
}

func parse(text []byte) (*ast.File, *syntax.Error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err == nil {
		return file, nil
	}
	stop := &syntax.Error{Offset: len(text), Reason: notValid}
	faults, _ := errors.AsType[scanner.ErrorList](err)
	for _, fault := range faults {
		stop.Offset = min(stop.Offset, fault.Pos.Offset)
		if fault.Msg == "exceeded max nesting depth" {
			stop.Reason, stop.IsLimit = syntax.TooDeep, true
		}
	}
	return nil, stop
}

func (r *reader) span(node ast.Node) syntax.Span {
	return syntax.Span{Start: int(node.Pos()) - base, End: min(int(node.End())-base, len(r.source))}
}

func (r *reader) name(id *ast.Ident) syntax.Node { return &syntax.Name{Span: r.span(id), ID: id.Name} }

func declare(at syntax.Span, target, value syntax.Node) syntax.Node {
	return &syntax.Assign{Span: at, Target: target, Value: value, Declares: true}
}

func (r *reader) declaration(to []syntax.Node, declaration ast.Decl) []syntax.Node {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		return append(to, r.functionDeclaration(d))
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			to = r.spec(to, spec)
		}
	}
	return to
}

func (r *reader) spec(to []syntax.Node, spec ast.Spec) []syntax.Node {
	at := r.span(spec)
	switch s := spec.(type) {
	case *ast.ImportSpec:
		module, _ := strconv.Unquote(s.Path.Value)
		value, id := &syntax.Import{Span: at, Module: module}, packageName(module)
		if s.Name != nil {
			id = s.Name.Name
		}
		if id == "." {
			return append(to, value)
		}
		return append(to, declare(at, &syntax.Name{Span: at, ID: id}, value))
	case *ast.TypeSpec:
		if _, isStruct := s.Type.(*ast.StructType); isStruct {
			return append(to, declare(at, r.name(s.Name), &syntax.Class{Span: at}))
		}
	case *ast.ValueSpec:
		if len(s.Values) > 0 {
			return append(to, r.assignment(at, asExpressions(s.Names), s.Values, true))
		}
		for _, id := range s.Names {
			to = append(to, declare(at, r.name(id), r.zero(r.span(id), s.Type)))
		}
	}
	return to
}

func asExpressions(names []*ast.Ident) []ast.Expr {
	all := make([]ast.Expr, len(names))
	for i, id := range names {
		all[i] = id
	}
	return all
}

func packageName(module string) string {
	isVersion := func(s string) bool { return len(s) > 1 && s[0] == 'v' && strings.Trim(s[1:], "0123456789") == "" }
	last := path.Base(module)
	if isVersion(last) && last != module {
		last = path.Base(path.Dir(module))
	}
	if stem, suffix, _ := strings.Cut(last, "."); isVersion(suffix) {
		return stem
	}
	return last
}

func (r *reader) functionDeclaration(d *ast.FuncDecl) syntax.Node {
	function, target := r.function(r.span(d), d.Type, d.Body), r.name(d.Name)
	if d.Recv != nil && len(d.Recv.List) > 0 {
		receiver := d.Recv.List[0]
		if len(receiver.Names) > 0 {
			function.Receiver = receiver.Names[0].Name
		}
		if owner := r.typeName(receiver.Type); owner != nil {
			target = &syntax.Member{Span: target.Place(), Of: owner, Name: d.Name.Name}
		}
	}
	return declare(function.Span, target, function)
}

func (r *reader) function(at syntax.Span, signature *ast.FuncType, body *ast.BlockStmt) *syntax.Function {
	function := &syntax.Function{Span: at}
	for _, field := range signature.Params.List {
		_, isRest := field.Type.(*ast.Ellipsis)
		parameter := syntax.Parameter{Target: &syntax.Name{Span: r.span(field), ID: "_"}, Type: r.typeName(field.Type), IsRest: isRest}
		for i := range max(len(field.Names), 1) {
			if field.Names != nil {
				parameter.Target = r.name(field.Names[i])
			}
			function.Parameters = append(function.Parameters, parameter)
		}
	}
	if body == nil {
		return function
	}
	outer := r.results
	r.results = nil
	for _, field := range cmp.Or(signature.Results, &ast.FieldList{}).List {
		for _, id := range field.Names {
			r.results = append(r.results, id)
			function.Body = append(function.Body, declare(r.span(id), r.name(id), r.zero(r.span(id), field.Type)))
		}
	}
	function.Body = r.statements(function.Body, body.List...)
	r.results = outer
	return function
}
