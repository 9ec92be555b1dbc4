package golang

import (
	"go/ast"
	"go/token"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// statements adds those that are not nil.
func (r *reader) statements(to []syntax.Node, statements ...ast.Stmt) []syntax.Node {
	for _, statement := range statements {
		if statement != nil {
			to = r.statement(to, statement)
		}
	}
	return to
}

func (r *reader) statement(to []syntax.Node, statement ast.Stmt) []syntax.Node {
	switch s := statement.(type) {
	case *ast.BlockStmt:
		return r.statements(to, s.List...)
	case *ast.LabeledStmt:
		return r.statements(to, s.Stmt)
	case *ast.DeclStmt:
		r.noteTypes(s.Decl)
		return r.declaration(to, s.Decl)
	case *ast.ExprStmt:
		return append(to, r.expression(s.X))
	case *ast.DeferStmt:
		return append(to, r.expression(s.Call))
	case *ast.GoStmt:
		return append(to, r.expression(s.Call))
	case *ast.SendStmt:
		return append(to, syntax.Unfollowed(r.span(s), r.expression(s.Chan), r.expression(s.Value)))
	case *ast.IncDecStmt:
		return append(to, &syntax.Assign{Span: r.span(s), Target: r.target(s.X), Value: &syntax.Other{Span: r.span(s)}})
	case *ast.AssignStmt:
		read := r.assignment(r.span(s), s.Lhs, s.Rhs, s.Tok == token.DEFINE)
		if s.Tok != token.DEFINE && s.Tok != token.ASSIGN {
			read.Value = syntax.Join(read.Span, operator(s.Tok), syntax.Again(read.Target), read.Value)
		}
		return append(to, read)
	case *ast.ReturnStmt:
		values := s.Results
		if values == nil {
			r.Spend(r.span(s).Start, len(r.results))
			values = asExpressions(r.results)
		}
		return append(to, &syntax.Return{Span: r.span(s), Value: r.several(r.span(s), values)})
	case *ast.BranchStmt:
		if s.Tok == token.BREAK || s.Tok == token.CONTINUE {
			return append(to, &syntax.Jump{Span: r.span(s), IsBreak: s.Tok == token.BREAK})
		}
	case *ast.IfStmt:
		to = r.statements(to, s.Init)
		return append(to, &syntax.If{Span: r.span(s), Test: r.expression(s.Cond), Then: r.statements(nil, s.Body), Else: r.statements(nil, s.Else)})
	case *ast.ForStmt:
		to = r.statements(to, s.Init)
		return append(to, &syntax.Loop{Span: r.span(s), Test: r.expression(s.Cond), Body: r.statements(nil, s.Body, s.Post)})
	case *ast.RangeStmt:
		return append(to, &syntax.Loop{Span: r.span(s), Key: r.target(s.Key), Item: r.target(s.Value), Over: r.expression(s.X), Body: r.statements(nil, s.Body)})
	case *ast.SwitchStmt:
		return r.valueSwitch(r.statements(to, s.Init), s)
	case *ast.TypeSwitchStmt:
		return r.cases(r.statements(to, s.Init, s.Assign), s.Body, func(of ast.Expr) syntax.Node { return &syntax.Other{Span: r.span(of)} })
	case *ast.SelectStmt:
		return r.cases(to, s.Body, nil)
	}
	return to
}

// target takes what no variable names, such as *f(), for an unknown member of it.
func (r *reader) target(of ast.Expr) syntax.Node {
	if id, isName := of.(*ast.Ident); isName {
		return r.name(id)
	}
	switch value := r.expression(of).(type) {
	case nil, *syntax.Name, *syntax.Member, *syntax.Index:
		return value
	default:
		return &syntax.Index{Span: value.Place(), Of: value, Key: &syntax.Other{Span: value.Place()}}
	}
}

func (r *reader) assignment(at syntax.Span, targets, values []ast.Expr, declares bool) *syntax.Assign {
	read := &syntax.Assign{Span: at, Value: r.several(at, values), Declares: declares}
	if len(targets) == 1 {
		read.Target = r.target(targets[0])
		return read
	}
	pattern := &syntax.List{Span: at}
	for _, target := range targets {
		pattern.Items = append(pattern.Items, syntax.Entry{Value: r.target(target)})
	}
	read.Target = pattern
	// In `v, ok := m[k]` and `v, ok := x.(T)` the value is not taken apart.
	if _, isCall := ast.Unparen(values[0]).(*ast.CallExpr); !isCall && len(values) == 1 {
		read.Value = &syntax.List{Span: at, Items: []syntax.Entry{{Value: read.Value}, {Value: &syntax.Other{Span: at}}}}
	}
	return read
}

func (r *reader) valueSwitch(to []syntax.Node, s *ast.SwitchStmt) []syntax.Node {
	if s.Tag == nil {
		return r.cases(to, s.Body, r.expression)
	}
	to, subject := syntax.Subject(to, r.expression(s.Tag))
	return r.cases(to, s.Body, func(value ast.Expr) syntax.Node {
		return syntax.Join(r.span(value), syntax.Equal, subject, r.expression(value))
	})
}

func (r *reader) cases(to []syntax.Node, body *ast.BlockStmt, test func(ast.Expr) syntax.Node) []syntax.Node {
	cases := make([]syntax.Case, len(body.List))
	for i, clause := range body.List {
		arm := &cases[i]
		arm.Span = r.span(clause)
		switch c := clause.(type) {
		case *ast.CommClause:
			arm.Test, arm.Body = &syntax.Other{Span: arm.Span}, r.statements(r.statements(nil, c.Comm), c.Body...)
		case *ast.CaseClause:
			if c.List != nil {
				arm.Test = anyOf(arm.Span, c.List, test)
			}
			if arm.Body = r.statements(nil, c.Body...); c.Body != nil {
				last, isBranch := c.Body[len(c.Body)-1].(*ast.BranchStmt)
				arm.FallsThrough = isBranch && last.Tok == token.FALLTHROUGH
			}
		}
	}
	return syntax.Switch(to, cases, r.span(body).End)
}

// anyOf joins tests by halves, so that a long list makes no deep tree.
func anyOf(at syntax.Span, values []ast.Expr, test func(ast.Expr) syntax.Node) syntax.Node {
	if len(values) == 1 {
		return test(values[0])
	}
	half := len(values) / 2
	return syntax.Join(at, syntax.Or, anyOf(at, values[:half], test), anyOf(at, values[half:], test))
}
