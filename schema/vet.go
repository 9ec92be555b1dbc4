package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	cueliteral "cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// A vetter holds what each `require` names to the schema of a policy, since a slip there would make
// a rule that always passes or always fails. It reads syntax, so that it sees a branch that is not taken.
type vetter struct {
	// helpers are the values of the file's other fields, by name.
	helpers    map[string][]ast.Expr
	followed   map[string]bool
	violations []Violation
}

// An expectation is what the schema has at a place in a policy.
type expectation struct {
	cue.Value
	at route
	// several marks a list of constraints on the place, such as that of or().
	several bool
}

func (e expectation) entry() expectation { return expectation{Value: itemOf(e.Value, 0), at: e.at} }

func (e expectation) field(name string) expectation {
	return expectation{Value: fieldOf(e.Value, name), at: e.at.field(name)}
}

func vet(file *ast.File) []Violation {
	policy, err := Root("policy").compile()
	if err != nil {
		panic(fmt.Sprintf("embedded schema: %v", err))
	}
	v := vetter{helpers: map[string][]ast.Expr{}, followed: map[string]bool{}}
	var required []*ast.Field
	ast.Walk(file, func(node ast.Node) bool {
		switch declared := node.(type) {
		case *ast.LetClause:
			v.helpers[declared.Ident.Name] = append(v.helpers[declared.Ident.Name], declared.Expr)
		case *ast.Field:
			name, _, _ := ast.LabelName(declared.Label)
			if name == "require" {
				required = append(required, declared)
			} else if isHelper(name) || len(required) == 0 || required[len(required)-1].End().Offset() < declared.Pos().Offset() {
				v.helpers[name] = append(v.helpers[name], declared.Value)
			}
		}
		return true
	}, nil)
	v.strayRules(file)
	for _, field := range required {
		if lastName(field.Value) == "_" && len(required) == 1 { // among several it may be a template
			v.refuse(field, "`require` constrains nothing.")
		}
		v.expression(field.Value, expectation{Value: policy})
	}
	return v.violations
}

// strayRules refuses a slip for `rules`, under which a rule would be a helper that nothing uses.
func (v *vetter) strayRules(file *ast.File) {
	for _, declaration := range file.Decls {
		if field, isField := declaration.(*ast.Field); isField {
			name, _, _ := ast.LabelName(field.Label)
			if _, isSlip := doc.NearMiss(name, []string{"rules"}); name != "rules" && !isHelper(name) && isSlip {
				v.refuse(field, fmt.Sprintf("%s holds no rules; did you mean `rules`?", quote(name)))
			}
		}
	}
}

func isHelper(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, "#") }

func (v *vetter) refuse(at ast.Node, reason string) {
	v.violations = append(v.violations, Violation{At: place(at.Pos()), Reason: reason})
}

// isOfKind refuses an expression of a kind that the place never has.
func (v *vetter) isOfKind(expression ast.Node, kind cue.Kind, want expectation) bool {
	if want.IncompleteKind()&kind != 0 {
		return true
	}
	hint := ""
	if want.IncompleteKind() == cue.ListKind {
		hint = "; write `[...CONSTRAINT]` for each of its entries"
	}
	v.refuse(expression, fmt.Sprintf("%s is %s%s.", want.title(), kindNoun(want.IncompleteKind()), hint))
	return false
}

func (e expectation) title() string {
	if len(e.at) == 0 {
		return "`require`"
	}
	return e.at.title()
}

func (v *vetter) expression(expression ast.Node, want expectation) {
	switch written := expression.(type) {
	case *ast.StructLit:
		if len(written.Elts) == 0 {
			v.refuse(written, "`{}` constrains nothing.")
		}
		for _, declaration := range written.Elts {
			v.expression(declaration, want)
		}
	case *ast.Field:
		v.field(written, want)
	case *ast.ListLit:
		v.list(written, want)
	case *ast.Comprehension:
		v.conditions(written, want)
		v.expression(written.Value, want)
	case *ast.EmbedDecl:
		v.expression(written.Expr, want)
	case *ast.ParenExpr:
		v.expression(written.X, want)
	case *ast.Alias:
		v.expression(written.Expr, want)
	case *ast.Ellipsis:
		v.expression(written.Type, want)
	case *ast.BinaryExpr:
		if written.Op == token.AND || written.Op == token.OR {
			v.expression(written.X, want)
			v.expression(written.Y, want)
		}
	case *ast.UnaryExpr:
		v.bound(written, want)
	case *ast.BasicLit:
		v.literal(written, want)
	case *ast.CallExpr:
		v.call(written, want)
	case *ast.Ident, *ast.SelectorExpr:
		v.follow(written, want)
	}
}

func (v *vetter) field(field *ast.Field, want expectation) {
	name, isIdentifier, err := ast.LabelName(field.Label)
	if err != nil || isIdentifier && isHelper(name) || !v.isOfKind(field, cue.StructKind, want) {
		return
	}
	known, _ := fieldsOf(want.Value)
	if len(want.at) == 0 {
		known = []string{"sandbox", "egress", "identity", "control"}
	}
	if slices.Contains(known, name) {
		v.expression(field.Value, want.field(name))
	} else if meant, isSlip := nearest(name, known); isSlip {
		v.refuse(field, fmt.Sprintf("%s has no field %s; did you mean %s?", want.title(), quote(name), quote(meant)))
	} else {
		v.refuse(field, fmt.Sprintf("%s has no field %s, only %s.", want.title(), quote(name), strings.Join(known, ", ")))
	}
}

func (v *vetter) list(list *ast.ListLit, want expectation) {
	if !want.several && !v.isOfKind(list, cue.ListKind, want) {
		return
	}
	if want.several {
		want.several = false
	} else {
		want = want.entry()
	}
	for _, item := range list.Elts {
		v.expression(item, want)
	}
}

func (v *vetter) bound(bound *ast.UnaryExpr, want expectation) {
	switch bound.Op {
	case token.MUL:
		v.expression(bound.X, want)
	case token.NEQ:
		v.compared(bound.X, want)
	case token.MAT, token.NMAT:
		if written, isLiteral := bound.X.(*ast.BasicLit); v.isOfKind(bound, cue.StringKind, want) && isLiteral {
			pattern, _ := cueliteral.Unquote(written.Value)
			if _, err := regexp.Compile(pattern); err != nil {
				v.refuse(bound, quote(pattern)+" is no valid regular expression.")
			}
		}
	case token.LSS, token.LEQ, token.GTR, token.GEQ:
		v.isOfKind(bound, cue.NumberKind, want)
	default:
	}
}

// compared checks a value that a field is only compared with. Where the field is no fixed word, that may be anything, such as "".
func (v *vetter) compared(operand ast.Expr, want expectation) {
	if written, isLiteral := operand.(*ast.BasicLit); isLiteral && len(fixedWords(want.Value)) == len(alternatives(want.Value)) {
		v.literal(written, want)
	}
}

// conditions checks each `FIELD == VALUE` in the clauses of a comprehension.
func (v *vetter) conditions(comprehension *ast.Comprehension, want expectation) {
	for _, clause := range comprehension.Clauses {
		ast.Walk(clause, func(node ast.Node) bool {
			if test, isTest := node.(*ast.BinaryExpr); isTest && (test.Op == token.EQL || test.Op == token.NEQ) {
				if field := want.below(test.X); field.Exists() {
					v.compared(test.Y, field)
				}
			}
			return true
		}, nil)
	}
}

func (e expectation) below(reference ast.Expr) expectation {
	if selector, isSelector := reference.(*ast.SelectorExpr); isSelector {
		e = e.below(selector.X)
	}
	return expectation{Value: e.LookupPath(cue.MakePath(cue.Str(lastName(reference)).Optional())), at: e.at.field(lastName(reference))}
}

func lastName(reference ast.Node) (name string) {
	switch written := reference.(type) {
	case *ast.Ident:
		name = written.Name
	case *ast.SelectorExpr:
		name, _, _ = ast.LabelName(written.Sel)
	}
	return name
}

func (v *vetter) literal(written *ast.BasicLit, want expectation) {
	if written.Kind == token.BOTTOM {
		return
	}
	node := (&valueReader{}).node(cuecontext.New().BuildExpr(written), place(written.Pos()), nil)
	if !node.Is(Invalid) && !node.Is(doc.Null) && !fits(want.Value, node) {
		v.refuse(written, strings.Replace(mismatch(want.Value, node, want.at).Reason, route{}.title(), want.title(), 1))
	}
}

func (v *vetter) call(call *ast.CallExpr, want expectation) {
	if len(call.Args) == 0 {
		return
	}
	switch last, name := call.Args[len(call.Args)-1], lastName(call.Fun); name {
	case "or", "and":
		want.several = true
		v.expression(last, want)
	case "matchN", "matchIf":
		want.several = name == "matchN"
		v.validated(call, last, want)
	case "MatchN", "Contains":
		if v.isOfKind(call, cue.ListKind, want) {
			v.validated(call, last, want.entry())
		}
	case "close":
		v.refuse(call, "A closed struct refuses every field that it does not name; leave out `close`.")
	}
}

// validated refuses a validator of fields, inside which one that has no value would pass unseen.
func (v *vetter) validated(call *ast.CallExpr, argument ast.Expr, want expectation) {
	if want.IncompleteKind()&(cue.StructKind|cue.ListKind) != 0 {
		v.refuse(call, fmt.Sprintf("%s cannot tell which parts of %s are unresolved; write alternatives with `|`.", quote(lastName(call.Fun)), want.title()))
	} else {
		v.expression(argument, want)
	}
}

// follow vets a helper as what it is used for.
func (v *vetter) follow(reference ast.Node, want expectation) {
	name := lastName(reference)
	key := fmt.Sprint(name, want.at, want.several, want.IncompleteKind())
	if v.followed[key] {
		return
	}
	v.followed[key] = true
	for _, value := range v.helpers[name] {
		body, isStruct := value.(*ast.StructLit)
		isOpen := func(declaration ast.Decl) bool { _, isEllipsis := declaration.(*ast.Ellipsis); return isEllipsis }
		if isStruct && strings.Contains(name, "#") && want.IncompleteKind() == cue.StructKind && !slices.ContainsFunc(body.Elts, isOpen) {
			v.refuse(reference, fmt.Sprintf("%s refuses every field that it does not name; call it %s.", quote(name), quote("_"+strings.TrimLeft(name, "_#"))))
		}
		v.expression(value, want)
	}
}
