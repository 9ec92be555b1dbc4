package golang

import (
	"cmp"
	"go/ast"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

func (r *reader) noteTypes(declaration ast.Decl) {
	if group, isGroup := declaration.(*ast.GenDecl); isGroup {
		for _, spec := range group.Specs {
			if named, isType := spec.(*ast.TypeSpec); isType {
				r.types[named.Name.Name] = named.Type
			}
		}
	}
}

// bare takes a pointer and type arguments off a type.
func bare(of ast.Expr) ast.Expr {
	if pointer, isPointer := of.(*ast.StarExpr); isPointer {
		of = pointer.X
	}
	switch generic := of.(type) {
	case *ast.IndexExpr:
		return generic.X
	case *ast.IndexListExpr:
		return generic.X
	}
	return of
}

// underlying looks a name up once among the file's types.
func (r *reader) underlying(of ast.Expr) ast.Expr {
	if id, isName := of.(*ast.Ident); isName && r.types[id.Name] != nil {
		return r.types[id.Name]
	}
	return of
}

// typeName gives nil for a type that is no plain or qualified name.
func (r *reader) typeName(of ast.Expr) syntax.Node {
	switch t := bare(of).(type) {
	case *ast.Ident:
		return r.name(t)
	case *ast.SelectorExpr:
		if module, isName := t.X.(*ast.Ident); isName {
			return &syntax.Member{Span: r.span(t), Of: r.name(module), Name: t.Sel.Name}
		}
	}
	return nil
}

// zero takes another package's type for a struct. A constant that repeats the one before has no type, and is unknown.
func (r *reader) zero(at syntax.Span, of ast.Expr) syntax.Node {
	switch t := r.underlying(of).(type) {
	case *ast.StructType, *ast.SelectorExpr:
		return &syntax.Object{Span: at, Type: r.typeName(of)}
	case *ast.ArrayType:
		if t.Len == nil {
			return &syntax.List{Span: at}
		}
	case *ast.StarExpr, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.InterfaceType:
		return &syntax.Null{Span: at}
	case *ast.Ident:
		switch strings.TrimRight(t.Name, "123468") {
		case "string":
			return &syntax.String{Span: at}
		case "bool":
			return &syntax.Bool{Span: at}
		case "int", "uint", "float", "byte", "rune", "uintptr":
			return &syntax.Number{Span: at, Value: "0"}
		case "error", "any":
			return &syntax.Null{Span: at}
		}
	}
	return &syntax.Other{Span: at}
}

// composite reads a literal, whose type may be that which the outer one gives its elements.
func (r *reader) composite(literal *ast.CompositeLit, elided ast.Expr) syntax.Node {
	of := cmp.Or(literal.Type, elided)
	var keyType, valueType ast.Expr
	var fields []*ast.Ident
	isList := len(literal.Elts) > 0 && !isKeyed(literal.Elts[0])
	switch t := r.underlying(bare(of)).(type) {
	case *ast.ArrayType:
		isList, valueType = true, t.Elt
	case *ast.MapType:
		keyType, valueType = t.Key, t.Value
	case *ast.StructType:
		if isList {
			fields = fieldNames(t, len(literal.Elts))
			isList = fields == nil
		}
	}
	entries := make([]syntax.Entry, len(literal.Elts))
	for i, element := range literal.Elts {
		if pair, isPair := element.(*ast.KeyValueExpr); isPair {
			if id, isName := pair.Key.(*ast.Ident); isName && valueType == nil {
				entries[i].Key = syntax.Word(r.span(id), id.Name)
			} else {
				entries[i].Key = r.element(pair.Key, keyType)
			}
			element = pair.Value
		} else if fields != nil {
			entries[i].Key = syntax.Word(r.span(fields[i]), fields[i].Name)
		}
		entries[i].Value = r.element(element, valueType)
	}
	if isList {
		return &syntax.List{Span: r.span(literal), Items: entries}
	}
	return &syntax.Object{Span: r.span(literal), Type: r.typeName(of), Entries: entries}
}

func isKeyed(element ast.Expr) bool {
	_, isPair := element.(*ast.KeyValueExpr)
	return isPair
}

func (r *reader) element(value, of ast.Expr) syntax.Node {
	if literal, isLiteral := value.(*ast.CompositeLit); isLiteral {
		return r.composite(literal, of)
	}
	return r.expression(value)
}

// fieldNames gives those of the first fields, or nil if one is embedded or missing.
func fieldNames(of *ast.StructType, count int) (names []*ast.Ident) {
	for _, field := range of.Fields.List {
		if field.Names == nil {
			break
		}
		if names = append(names, field.Names[:min(len(field.Names), count-len(names))]...); len(names) == count {
			return names
		}
	}
	return nil
}
