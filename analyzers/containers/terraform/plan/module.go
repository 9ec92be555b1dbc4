package plan

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// A Plan is a root module with the local modules that it calls.
type Plan struct {
	*Reader
	// Dir is the root module's, where relative paths start.
	Dir string
	// Files are the configuration, and Texts the files that its functions have read so far.
	Files, Texts []*analyzers.File

	budget   *budget.Budget
	declared []*declaration
	doubts   []doubt
	depth    int
}

// Files lists the configuration and the variable files of a directory, each in the order in which they override.
func Files(tree fs.FS, dir string) (configuration, variables []string) {
	entries, _ := fs.ReadDir(tree, dir) // The walk reports a directory that cannot be listed.
	names := map[string]bool{}
	for _, entry := range entries {
		names[entry.Name()] = true
	}
	var overrides []string
	for _, entry := range entries {
		name := entry.Name()
		switch stem := strings.TrimSuffix(name, path.Ext(name)); {
		case entry.IsDir() || name[0] == '.':
		case name == "terraform.tfvars":
			variables = slices.Insert(variables, 0, path.Join(dir, name))
		case strings.HasSuffix(name, ".auto.tfvars"):
			variables = append(variables, path.Join(dir, name))
		case !has.AnySuffix(name, ".tf", ".tofu"), strings.HasSuffix(name, ".tf") && names[stem+".tofu"]:
		case strings.HasSuffix("_"+stem, "_override"):
			overrides = append(overrides, path.Join(dir, name))
		default:
			configuration = append(configuration, path.Join(dir, name))
		}
	}
	return append(configuration, overrides...), variables
}

// Plan reads the root module in the directory of a file, whose budget it spends.
func (r *Reader) Plan(file *analyzers.File) *Plan {
	p := &Plan{Reader: r, Dir: file.Dir(), budget: r.ctx.Budget(file.Path)}
	root := p.load(p.Dir, nil)
	_, variableFiles := Files(r.ctx.Tree, p.Dir)
	for _, name := range variableFiles {
		if opened := r.open(name); opened != nil && r.body(opened) != nil {
			maps.Copy(root.given, r.body(opened).Attributes)
		}
	}
	// Each call adds to the list.
	for done := 0; done < len(p.declared); {
		each := p.declared[done]
		if done++; each.kind == "module" {
			for _, call := range each.instances() {
				call.child()
			}
		}
	}
	return p
}

// Afford takes steps from the plan's budget.
func (p *Plan) Afford(at fact.Position, steps int) bool { return p.budget.Afford(at, steps) }

// A module is one use of a directory.
type module struct {
	*Plan
	dir string
	// call is nil for the root.
	call *Resource
	// declared goes by address: "var.region", "data.aws_ami.base", "output.id".
	declared      map[string]*declaration
	locals, given hclsyntax.Attributes
	values        map[string]*Value
}

// declarationSteps is the cost of a block in each module that has it.
const declarationSteps = 30

func (p *Plan) load(dir string, call *Resource) *module {
	m := &module{Plan: p, dir: dir, call: call, declared: map[string]*declaration{}, locals: hclsyntax.Attributes{}, given: hclsyntax.Attributes{}, values: map[string]*Value{}}
	names, _ := Files(p.ctx.Tree, dir)
	for _, name := range names {
		file := p.open(name)
		if file == nil || !p.Afford(file.Start(), 10*declarationSteps+len(p.Files)) {
			continue
		}
		if !slices.Contains(p.Files, file) {
			p.Files = append(p.Files, file)
		}
		if body := p.body(file); body != nil {
			for _, block := range body.Blocks {
				if p.Afford(file.Start(), declarationSteps+len(block.Body.Attributes)) {
					m.declare(block)
				}
			}
		}
	}
	return m
}

func (m *module) declare(block *hclsyntax.Block) {
	var kind string
	switch labels := block.Labels; {
	case block.Type == "locals":
		maps.Copy(m.locals, block.Body.Attributes)
		return
	case len(labels) == 2 && block.Type == "resource":
		kind = labels[0]
	case len(labels) == 2:
		kind = block.Type + "." + labels[0]
	case len(labels) == 1:
		kind = block.Type
	default:
		return
	}
	address := kind + "." + block.Labels[len(block.Labels)-1]
	if m.declared[address] == nil {
		m.declared[address] = &declaration{module: m, kind: kind, address: address, block: block}
		if kind != "variable" && kind != "output" && kind != "provider" {
			m.Plan.declared = append(m.Plan.declared, m.declared[address])
		}
	}
	m.declared[address].bodies = slices.Insert(m.declared[address].bodies, 0, block.Body)
}

// once works out a named value. One that depends on itself is an error.
func once(values map[string]*Value, name string, at fact.Position, work func() *Value) *Value {
	if _, isBegun := values[name]; !isBegun {
		values[name] = failure(name, at)
		values[name] = work()
	}
	return values[name]
}

func (m *module) local(name string, at fact.Position) *Value {
	return once(m.values, "local."+name, at, func() *Value {
		if m.locals[name] == nil {
			return failure("local."+name, at)
		}
		return scope{module: m}.eval(m.locals[name].Expr)
	})
}

// variable takes an input that is empty by default and holds a credential for one that is given at run time.
func (m *module) variable(name string, at fact.Position) *Value {
	return once(m.values, "var."+name, at, func() *Value {
		declared, value := m.declared["variable."+name], (*Value)(nil)
		if m.call != nil {
			value = m.call.Get(name)
		} else if m.given[name] != nil {
			value = scope{module: m}.eval(m.given[name].Expr)
		}
		if value == nil {
			value = declared.constant("default")
		}
		isSensitive := declared.constant("sensitive").True()
		if value == nil || m.call == nil && value.IsEmpty() && (isSensitive || secret.IsCredentialName(name)) && value.Kind != doc.Map && value.Kind != doc.List {
			value = outer("var."+name, at)
			value.Pieces[0].Sensitive = isSensitive
		} else if kind := declared.attribute("type"); kind != nil {
			value = m.typed(value, kind.Expr)
		}
		return value.keyed("", fact.Position{})
	})
}

// typed fills in the optional attributes of a variable's type.
func (m *module) typed(value *Value, kind hcl.Expression) *Value {
	call, isCall := kind.(*hclsyntax.FunctionCallExpr)
	if !isCall || len(call.Args) == 0 || value.IsUnknown() || !m.Afford(value.At, value.size) {
		return value
	}
	if call.Name == "optional" {
		if !value.Present() && len(call.Args) > 1 {
			value = scope{module: m}.eval(call.Args[1]).keyed(value.Key, value.KeyAt)
		}
		return m.typed(value, call.Args[0])
	}
	if len(value.Pieces) > 0 || !value.Present() || value.member != nil {
		return value
	}
	var children []*Value
	if attributes, errors := hcl.ExprMap(call.Args[0]); call.Name == "object" && !errors.HasErrors() {
		for _, each := range attributes {
			if name := hcl.ExprAsKeyword(each.Key); m.Afford(value.At, len(value.Children)+valueSteps) {
				children = append(children, m.typed(cmp.Or(value.Get(name), null(value.At).keyed(name, fact.Position{})), each.Value))
			}
		}
	} else {
		for _, child := range value.Children {
			children = append(children, m.typed(child, call.Args[0]))
		}
	}
	filled := collection(value.Kind, value.At, children).from(value).keyed(value.Key, value.KeyAt)
	filled.isSet = call.Name == "set"
	return filled
}

func (m *module) output(name string, at fact.Position) *Value {
	return once(m.values, "output."+name, at, func() *Value {
		return cmp.Or(m.declared["output."+name].constant("value"), failure("output."+name, at))
	})
}
