// Package code works out which calls a Python, JavaScript, TypeScript or Go file
// makes to what lies outside it, and with which values, without running anything.
//
// It walks the file once. Both arms of a branch are taken, each under a guard that
// stays on whatever the arm assigns or appends, and the file's own functions are followed in place.
package code

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/code/golang"
	"github.com/bulkhead-lint/bulkhead/internal/code/javascript"
	"github.com/bulkhead-lint/bulkhead/internal/code/python"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A Family is the languages that share their scoping and libraries.
type Family string

// The families.
const (
	Python     Family = "Python"
	JavaScript Family = "JavaScript"
	Go         Family = "Go"
)

// A Language is a grammar, with the extensions and interpreters that ask for it.
type Language struct {
	Family                   Family
	Extensions, Interpreters string
	parse                    syntax.Parser
}

// Languages are those that are read.
var Languages = []Language{
	{Python, ".py .pyw", "python py pypy uv", python.Parse},
	{JavaScript, ".js .mjs .cjs .jsx", "node nodejs zx", javascript.Parse},
	{JavaScript, ".ts .mts .cts", "tsx ts-node bun deno", javascript.ParseTypeScript},
	{JavaScript, ".tsx", "", javascript.ParseTSX},
	{Go, ".go", "", golang.Parse},
}

// LanguageOf goes by a file's extension, and then by its "#!" line.
func LanguageOf(name, text string) (Language, bool) {
	for _, each := range Languages {
		if extension := strings.ToLower(path.Ext(name)); extension != "" && has.Field(each.Extensions, extension) {
			return each, true
		}
	}
	if line, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(line, "#!") {
		for field := range strings.FieldsSeq(line) {
			if known, found := LanguageOfInterpreter(path.Base(field)); found {
				return known, true
			}
		}
	}
	return Language{}, false
}

// LanguageOfInterpreter takes a program's name, which may end in a version.
func LanguageOfInterpreter(program string) (Language, bool) {
	for _, each := range Languages {
		if name := strings.TrimRight(program, "0123456789."); name != "" && has.Field(each.Interpreters, name) {
			return each, true
		}
	}
	return Language{}, false
}

// Environment is what surrounds a file.
type Environment struct {
	// Variables are the known ones of its environment.
	Variables map[string]string
	// Exhaustive takes every branch, even one that seems dead, for code that may be hiding something.
	Exhaustive bool
	Budget     *budget.Budget
	// Neighbours, if set, returns the files of a module that the file may take values from. In Go "" is its own package.
	Neighbours func(importer, module string) []*doc.Source
}

// A Program is what a file does.
type Program struct {
	Language Language
	// Calls are those to anything that the file does not define, in the order in which they are met.
	Calls []*Call
	// Offers are the values that other files may take: variables, fields, and what a function returns that
	// nothing here calls. Each is given as the one argument of a call that has the name of what holds it.
	Offers []*Call
	// Fragments are the pieces of command lines, each the arguments of a call that has the name of the list which it is put in.
	Fragments []*Call
	Catches   []Catch
	Imports   []*syntax.Import
	// Failure says why the end of the file was not reached.
	Failure *syntax.Error

	script *script
}

// A Catch is a handler of errors, with the calls that it covers and those that it makes.
type Catch struct {
	syntax.Span
	Covered, Made []*Call
	// IsGeneral marks one that names no particular error.
	IsGeneral bool
	// Rethrows marks one that ends by throwing, and Result is what one returns, or nil.
	Rethrows bool
	Result   *Data
}

// Run evaluates a file.
func Run(language Language, source *doc.Source, environment Environment) *Program {
	program := &Program{Language: language, script: &script{budget: environment.Budget}}
	statements, failure := program.script.parse(language, source)
	program.Failure = failure
	newEvaluator(program, environment).run(statements)
	return program
}
