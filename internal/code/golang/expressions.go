package golang

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// expression gives nil for nil.
func (r *reader) expression(expression ast.Expr) syntax.Node {
	if expression == nil {
		return nil
	}
	at := r.span(expression)
	switch e := expression.(type) {
	case *ast.Ident:
		switch e.Name {
		case "nil":
			return &syntax.Null{Span: at}
		case "true", "false":
			return &syntax.Bool{Span: at, Value: e.Name == "true"}
		}
		return r.name(e)
	case *ast.BasicLit:
		if e.Kind == token.STRING || e.Kind == token.CHAR {
			return r.literal(at)
		}
		return &syntax.Number{Span: at, Value: e.Value}
	case *ast.CompositeLit:
		return r.composite(e, nil)
	case *ast.FuncLit:
		return r.function(at, e.Type, e.Body)
	case *ast.ParenExpr:
		return r.expression(e.X)
	case *ast.StarExpr:
		return r.expression(e.X)
	case *ast.TypeAssertExpr:
		return r.expression(e.X)
	case *ast.IndexListExpr:
		return r.expression(e.X)
	case *ast.SelectorExpr:
		return &syntax.Member{Span: at, Of: r.expression(e.X), Name: e.Sel.Name}
	case *ast.IndexExpr:
		return &syntax.Index{Span: at, Of: r.expression(e.X), Key: r.expression(e.Index)}
	case *ast.SliceExpr:
		slice := &syntax.Slice{Span: at, Of: r.expression(e.X), From: r.expression(e.Low), To: r.expression(e.High)}
		if e.Slice3 {
			slice.To = syntax.Unfollowed(at, slice.To, r.expression(e.Max))
		}
		return slice
	case *ast.CallExpr:
		call := &syntax.Call{Span: at, Callee: r.expression(e.Fun), Arguments: r.entries(e.Args)}
		if e.Ellipsis.IsValid() {
			call.Arguments[len(e.Args)-1].IsSpread = true
		}
		return call
	case *ast.UnaryExpr:
		return unary(at, e.Op, r.expression(e.X))
	case *ast.BinaryExpr:
		joined := syntax.Join(at, operator(e.Op), r.expression(e.X), r.expression(e.Y))
		if e.Op == token.NEQ {
			return &syntax.Not{Span: at, Of: joined}
		}
		return joined
	}
	return &syntax.Other{Span: at}
}

func unary(at syntax.Span, sign token.Token, value syntax.Node) syntax.Node {
	number, isNumber := value.(*syntax.Number)
	switch {
	case sign == token.AND:
		return value
	case sign == token.NOT:
		return &syntax.Not{Span: at, Of: value}
	case sign == token.SUB && isNumber && number.Value[0] != '-':
		return &syntax.Number{Span: at, Value: "-" + number.Value}
	}
	return syntax.Unfollowed(at, value)
}

func operator(sign token.Token) syntax.Operator {
	switch sign {
	case token.ADD, token.ADD_ASSIGN:
		return syntax.Add
	case token.QUO, token.QUO_ASSIGN:
		return syntax.Divide
	case token.REM, token.REM_ASSIGN:
		return syntax.Modulo
	case token.OR, token.OR_ASSIGN:
		return syntax.Union
	case token.LAND:
		return syntax.And
	case token.LOR:
		return syntax.Or
	case token.EQL, token.NEQ:
		return syntax.Equal
	}
	return 0
}

func (r *reader) entries(values []ast.Expr) []syntax.Entry {
	entries := make([]syntax.Entry, len(values))
	for i, value := range values {
		entries[i].Value = r.expression(value)
	}
	return entries
}

// several gives nil, the one value, or a List.
func (r *reader) several(at syntax.Span, values []ast.Expr) syntax.Node {
	switch len(values) {
	case 0:
		return nil
	case 1:
		return r.expression(values[0])
	}
	return &syntax.List{Span: at, Items: r.entries(values)}
}

// literal reads a string or a rune that go/parser accepted.
func (r *reader) literal(at syntax.Span) syntax.Node {
	read, quote, special := &syntax.String{Span: at}, r.source[at.Start], byte('\\')
	if quote == '`' {
		special = '\r'
	}
	add := func(start, end int, value string) {
		if value != "" {
			read.Parts = append(read.Parts, &syntax.Text{Span: syntax.Span{Start: start, End: end}, Value: value})
		}
	}
	for i, end := at.Start+1, at.End-1; ; {
		length := strings.IndexByte(r.source[i:end], special)
		if length < 0 {
			add(i, end, r.source[i:end])
			return read
		}
		add(i, i+length, r.source[i:i+length])
		r.Step(i)
		start := i + length
		if i = start + 1; quote == '`' {
			continue
		}
		code, isMultibyte, rest, _ := strconv.UnquoteChar(r.source[start:end], quote)
		if i = end - len(rest); isMultibyte {
			add(start, i, string(code))
		} else {
			add(start, i, string([]byte{byte(code)}))
		}
	}
}
