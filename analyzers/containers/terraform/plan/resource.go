package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// A declaration is a labelled block at the top of a module.
type declaration struct {
	module        *module
	kind, address string
	block         *hclsyntax.Block
	// bodies has those of override files first.
	bodies []*hclsyntax.Body

	isExpanded bool
	resources  []*Resource
	// shape is what a reference to it comes to.
	shape *Value
}

func (d *declaration) attribute(name string) *hclsyntax.Attribute {
	if d != nil {
		for _, body := range d.bodies {
			if found := body.Attributes[name]; found != nil {
				return found
			}
		}
	}
	return nil
}

// constant works out an argument that belongs to no instance, or returns nil.
func (d *declaration) constant(name string) *Value {
	if found := d.attribute(name); found != nil {
		return scope{module: d.module}.eval(found.Expr)
	}
	return nil
}

// A Resource is one instance of a resource, a data source or a module call.
type Resource struct {
	// Type is "aws_instance", "data.aws_ami" or "module".
	Type, Name string
	// Address has the modules around it, and its key.
	Address string
	At      fact.Position
	// Maybe marks one whose count is not known.
	Maybe bool

	declaration *declaration
	scope       scope
	values      map[string]*Value
	called      *module
}

// Resources returns the instances whose type is wanted.
func (p *Plan) Resources(wanted func(kind string) bool) (found []*Resource) {
	for _, each := range p.declared {
		if p.Afford(p.Files[0].Start(), 1) && wanted(each.kind) && p.Afford(p.Files[0].Start(), len(each.instances())) {
			found = append(found, each.instances()...)
		}
	}
	return found
}

// Of returns the instances of some types.
func (p *Plan) Of(kinds ...string) []*Resource {
	return p.Resources(func(kind string) bool { return slices.Contains(kinds, kind) })
}

const instanceSteps = 60

func (d *declaration) instances() []*Resource {
	if d.isExpanded {
		return d.resources
	}
	d.isExpanded = true
	at, within := d.module.at(d.block.DefRange()), scope{module: d.module}
	var shapes []*Value
	switch count, each := d.constant("count"), d.constant("for_each"); {
	case count != nil:
		total, isNumber := count.Number()
		if !isNumber || !count.IsCertain() {
			total = 1
		}
		for i := 0.0; i < total && d.module.Afford(at, instanceSteps); i++ {
			index := mapping(at, []*Value{number(i, at).keyed("index", at)})
			shapes = append(shapes, d.add(within.with("count", index), "", !count.IsCertain()))
		}
		d.shape = collection(doc.List, at, shapes).atMost(min(count.certainty, likely))
	case each != nil:
		for key, value := range within.entries(each, true) {
			if d.module.Afford(at, instanceSteps+key.size) {
				shape := d.add(within.with("each", pair(key, value)), "["+key.Text()+"]", !each.IsCertain())
				shapes = append(shapes, shape.keyed(key.Text(), at))
			}
		}
		d.shape = mapping(at, shapes).atMost(min(each.certainty, likely))
	default:
		d.shape = d.add(within, "", false)
	}
	return d.resources
}

func pair(key, value *Value) *Value {
	return collection(doc.Map, value.At, []*Value{key.keyed("key", fact.Position{}), value.keyed("value", fact.Position{})})
}

// add makes an instance, and returns what a reference to it comes to.
func (d *declaration) add(within scope, key string, maybe bool) *Value {
	r := &Resource{
		Type: d.kind, Name: d.block.Labels[len(d.block.Labels)-1], Address: d.address + key, At: d.module.at(d.block.DefRange()), Maybe: maybe,
		declaration: d, scope: within, values: map[string]*Value{},
	}
	if call := d.module.call; call != nil {
		r.Address, r.Maybe = call.Address+"."+r.Address, maybe || call.Maybe
	}
	d.module.Afford(r.At, len(r.Address))
	d.resources = append(d.resources, r)
	return &Value{Kind: doc.Map, At: r.At, Refs: []*Resource{r}, member: r.exported, size: valueSteps}
}

// Get returns an argument, or the list of the blocks of a type, and follows further keys in it. It is safe on nil.
func (r *Resource) Get(name string, keys ...string) *Value {
	if r == nil {
		return nil
	}
	value := once(r.values, name, r.At, func() *Value {
		for _, body := range r.declaration.bodies {
			if found := r.scope.argument(body, name); found != nil {
				return found
			}
		}
		return nil
	})
	// Whoever asks goes through it again.
	if value != nil && !r.scope.Afford(r.At, value.size/valueSteps) {
		return nil
	}
	return value.Get(keys...)
}

// Has reports whether an argument is written, without working it out.
func (r *Resource) Has(name string) bool { return r.declaration.attribute(name) != nil }

// Body returns all its arguments.
func (r *Resource) Body() *Value {
	var members []*Value
	for _, body := range r.declaration.bodies {
		for _, name := range namesIn(body) {
			if member := r.Get(name); member != nil {
				members = append(members, member)
			}
		}
	}
	return mapping(r.At, members)
}

// Lines returns the text of its block.
func (r *Resource) Lines() *doc.Source {
	span := r.declaration.block.Range()
	return r.scope.files[span.Filename].Lines(span.Start.Line, span.End.Line)
}

// exported is an attribute as an expression sees it. One that is not written is the provider's to fill in.
func (r *Resource) exported(name string) *Value {
	var value *Value
	switch {
	case r.Type == "module":
		if child := r.child(); child != nil {
			return child.output(name, r.At)
		}
	case r.Type == "data.coder_workspace" && name == "start_count":
		value = number(1, r.At) // A stopped workspace holds no agent.
	case r.Type == "data.coder_parameter" && name == "value":
		if offered := r.Get("default"); !offered.IsEmpty() {
			value = offered.atMost(likely)
		} else {
			name = ""
		}
	case r.Type == "data.template_file" && name == "rendered":
		value = r.scope.render(r.Get("template"), r.Get("vars"))
	case has.AnySuffix(r.Type, "local_file", "local_sensitive_file") && name == "content" && !r.Has(name):
		value = r.scope.File(r.Get("filename"))
	default:
		value = r.Get(name)
	}
	if value == nil {
		value = outer(strings.TrimSuffix(r.declaration.address+"."+name, "."), r.At)
		value.Pieces[0].Sensitive = has.AnySuffix(name, "secret_string", "secret_data", "session_token") || r.Type == "random_password" ||
			r.Type == "data.azurerm_key_vault_secret" && name == "value" || name == "" && secret.IsCredentialName(r.Name)
	}
	value = value.keyed("", fact.Position{})
	value.Refs = append([]*Resource{r}, value.Refs...)
	return value
}

// IsLocal reports whether a module call is to a directory of the target.
func (r *Resource) IsLocal() bool { return r.child() != nil }

func (r *Resource) child() *module {
	source, caller := r.Get("source").Text(), r.declaration.module
	if r.called != nil || !has.AnyPrefix(source, "./", "../") {
		return r.called
	}
	dir := path.Join(caller.dir, source)
	for above := caller; above.dir != dir; above = above.call.declaration.module {
		if above.call == nil {
			if analyzers.IsInside(dir) && caller.ctx.IsDir(dir) && caller.Afford(r.At, 20*instanceSteps) {
				r.called = caller.load(dir, r)
			}
			break
		}
	}
	return r.called
}
