package chart

import (
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// text/template tells nothing of its progress, so calls to these are written into each template.
// A template cannot call one by itself.
const (
	stepHook  = "_step"
	weighHook = "_weigh"
	noteHook  = "_note"
)

// A site is a text or an action of a template.
type site struct {
	// file is nil in a text that tpl was given.
	file       *File
	start, end int
	isText     bool
	// references are the fields and variables that an action reads.
	references []reference
	// binds names the variables, or the dot, that it gives a value.
	binds []string
	// guard is the innermost `if` around it.
	guard *guard
	// decides is set on the condition of an `if`.
	decides *guard
}

// A reference is a variable or the dot, and the keys after it.
type reference struct {
	base string
	keys []string
}

func (s *site) position() fact.Position {
	if s == nil || s.file == nil {
		return fact.Position{}
	}
	return s.file.span(s.start, s.end)
}

// parse adds the templates of a text.
func (r *renderer) parse(name, text string, file *File) error {
	// The parser and the executor both look for a variable among all those declared.
	declared := strings.Count(text, ":=") / bytesPerStep / nodeSteps
	r.spend(len(text)/nodeSteps + 2*callSteps*strings.Count(text, "{{") + times(declared, strings.Count(text, "$")))
	trees, tree := map[string]*parse.Tree{}, parse.New(name)
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text, "", "", trees); err != nil {
		return err
	}
	for _, each := range trees {
		// An empty definition does not replace an earlier one.
		if r.templates.Lookup(each.Name) == nil || !parse.IsEmptyTree(each.Root) {
			(&instrumenter{r: r, file: file, text: text, referenceSteps: 1 + declared}).list(each.Root, nil, 0)
			if _, err := r.templates.AddParseTree(each.Name, each); err != nil {
				return err
			}
		}
	}
	return nil
}

type instrumenter struct {
	r              *renderer
	file           *File
	text           string
	referenceSteps int
	// steps is the cost of the list at hand, and literals the stretches of text so far.
	steps    int
	literals []*parse.TextNode
}

// list makes a list pay for its own nodes each time that it starts.
func (in *instrumenter) list(list *parse.ListNode, around *guard, depth int) {
	if list == nil {
		return
	}
	in.r.descend(depth)
	outer := in.steps
	in.steps = callSteps
	nodes := []parse.Node{nil}
	for _, node := range list.Nodes {
		in.steps++
		nodes = append(nodes, in.node(node, around, depth)...)
	}
	nodes[0] = action(call(stepHook, number(in.steps)))
	list.Nodes, in.steps = nodes, outer
}

func (in *instrumenter) node(node parse.Node, around *guard, depth int) []parse.Node {
	switch n := node.(type) {
	case *parse.TextNode:
		if len(n.Text) > 0 {
			in.r.textSites[&n.Text[0]] = &site{file: in.file, start: int(n.Pos), end: int(n.Pos) + len(n.Text), isText: true, guard: around}
			in.literals = append(in.literals, n)
		}
	case *parse.TemplateNode:
		// As a call of include, its depth is counted and its text is traced.
		data := parse.Node(&parse.NilNode{NodeType: parse.NodeNil})
		if n.Pipe != nil {
			data = n.Pipe
		}
		included := action(call("include", &parse.StringNode{NodeType: parse.NodeString, Text: n.Name}, data))
		included.Pos = n.Pos
		return in.node(included, around, depth)
	case *parse.ActionNode:
		_, note := in.site(n.Pos, n.Pipe, around, depth)
		if len(n.Pipe.Decl) == 0 {
			n.Pipe.Cmds = append(n.Pipe.Cmds, call(weighHook))
		}
		return []parse.Node{note, n}
	case *parse.IfNode:
		own, note := in.site(n.Pos, n.Pipe, around, depth)
		own.decides = in.branches(&n.BranchNode, &guard{}, depth)
		return []parse.Node{note, n}
	case *parse.WithNode:
		own, note := in.site(n.Pos, n.Pipe, around, depth)
		own.binds = append(own.binds, ".")
		in.branches(&n.BranchNode, around, depth)
		return []parse.Node{note, n}
	case *parse.RangeNode:
		own, note := in.site(n.Pos, n.Pipe, around, depth)
		own.binds, n.Pipe.Cmds = append(own.binds, "."), append(n.Pipe.Cmds, call(weighHook))
		in.branches(&n.BranchNode, around, depth)
		return []parse.Node{note, n}
	}
	return []parse.Node{node}
}

func (in *instrumenter) branches(branch *parse.BranchNode, around *guard, depth int) *guard {
	first := len(in.literals)
	in.list(branch.List, around, depth+1)
	in.list(branch.ElseList, around, depth+1)
	if branch.NodeType == parse.NodeIf {
		for _, literal := range in.literals[first:] {
			text := in.text[literal.Pos:][:len(literal.Text)]
			in.r.spend(1 + len(text)/bytesPerStep/bytesPerStep)
			around.holdsObject = around.holdsObject || strings.Contains(text, "apiVersion:")
			around.holdsContainer = around.holdsContainer || has.Any(text, "image:", "ontainers:")
		}
	}
	return around
}

// site registers a pipeline, and returns the action that tells of it before it runs.
func (in *instrumenter) site(at parse.Pos, pipe *parse.PipeNode, around *guard, depth int) (*site, parse.Node) {
	start := max(strings.LastIndex(in.text[:at], "{{"), 0)
	own := &site{file: in.file, start: start, end: start + strings.Index(in.text[start:], "}}") + len("}}"), guard: around}
	for _, variable := range pipe.Decl {
		own.binds = append(own.binds, variable.Ident[0])
	}
	in.steps += callSteps + (own.end-own.start)/bytesPerStep
	in.operand(pipe, own, depth)
	arguments := []parse.Node{number(len(in.r.sites))}
	for _, each := range own.references {
		if each.base == "." {
			arguments = append(arguments, &parse.DotNode{NodeType: parse.NodeDot})
		} else {
			arguments = append(arguments, &parse.VariableNode{NodeType: parse.NodeVariable, Ident: []string{each.base}})
		}
	}
	in.r.sites = append(in.r.sites, own)
	return own, action(call(noteHook, arguments...))
}

// operand lists what an expression reads.
func (in *instrumenter) operand(node parse.Node, own *site, depth int) {
	in.r.descend(depth)
	in.r.spend(nodeSteps)
	in.steps += in.referenceSteps
	switch n := node.(type) {
	case *parse.IdentifierNode:
		if strings.HasPrefix(n.Ident, "_") {
			n.Ident = "undefined"
		}
	case *parse.DotNode:
		own.references = append(own.references, reference{base: "."})
	case *parse.FieldNode:
		n.Ident = withoutAsMap(n.Ident)
		own.references = append(own.references, reference{base: ".", keys: n.Ident})
	case *parse.VariableNode:
		n.Ident = withoutAsMap(n.Ident)
		own.references = append(own.references, reference{base: n.Ident[0], keys: n.Ident[1:]})
	case *parse.ChainNode:
		in.operand(n.Node, own, depth+1)
	case *parse.PipeNode:
		for _, command := range n.Cmds {
			for _, argument := range command.Args {
				in.operand(argument, own, depth+1)
			}
		}
		weighComparisons(n)
	}
}

// withoutAsMap drops the method by which charts turn .Values into the plain mapping that it is here.
func withoutAsMap(keys []string) []string {
	if last := len(keys) - 1; last > 0 && keys[last] == "AsMap" && keys[last-1] == "Values" {
		return keys[:last]
	}
	return keys
}

// weighComparisons charges the operands of the built-in functions that cannot be replaced. Their errors print whole values.
func weighComparisons(pipe *parse.PipeNode) {
	var commands []*parse.CommandNode
	for i, command := range pipe.Cmds {
		if name, isCall := command.Args[0].(*parse.IdentifierNode); isCall && slices.Contains([]string{"eq", "ne", "lt", "le", "gt", "ge", "index"}, name.Ident) {
			for j, argument := range command.Args {
				if kind := argument.Type(); j > 0 && (j > 1 || name.Ident != "index") && kind != parse.NodeString && kind != parse.NodeNumber && kind != parse.NodeNil {
					command.Args[j] = pipeline(call(weighHook, argument))
				}
			}
			if i > 0 {
				commands = append(commands, call(weighHook))
			}
		}
		commands = append(commands, command)
	}
	pipe.Cmds = commands
}

func call(name string, arguments ...parse.Node) *parse.CommandNode {
	return &parse.CommandNode{NodeType: parse.NodeCommand, Args: append([]parse.Node{parse.NewIdentifier(name)}, arguments...)}
}

func pipeline(command *parse.CommandNode) *parse.PipeNode {
	return &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{command}}
}

func action(command *parse.CommandNode) *parse.ActionNode {
	return &parse.ActionNode{NodeType: parse.NodeAction, Pipe: pipeline(command)}
}

func number(value int) parse.Node {
	return &parse.NumberNode{NodeType: parse.NodeNumber, IsInt: true, Int64: int64(value), IsUint: true, Uint64: uint64(value), Text: strconv.Itoa(value)}
}
