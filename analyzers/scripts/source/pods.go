package source

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const kubernetesFormat fact.Format = "kubernetes"

// containersOf returns the containers of a value that is the specification of a pod, or nil.
func containersOf(spec *code.Data) *code.Data {
	containers := spec.Get("containers")
	if !containers.Is(code.List) || len(containers.Items) == 0 {
		return nil
	}
	if first := modelOf(containers.Items[0]); first.Get("image") == nil || first.Get("name") == nil {
		return nil
	}
	return containers
}

func isModel(call *code.Call) bool { return strings.HasPrefix(call.Method(), "V1") }

// modelOf sees through the constructors of Python's client, and through what only makes a pointer in Go.
func modelOf(value *code.Data) *code.Data {
	maker := value.Maker()
	if maker == nil {
		return value
	}
	switch {
	case isModel(maker):
		forms, _ := maker.LastForms()
		return forms[0].Keywords
	case maker.Name == "new" || nameHas(maker.Name, "ptr pointer"):
		if forms, _ := maker.Forms(); len(forms[0].Arguments) == 1 {
			return forms[0].Arguments[0]
		}
	}
	return value
}

func (r *Reading) findPods() {
	if knowledge.IsTest(r.Path()) || !has.Any(r.Text(), "ontainers") {
		return
	}
	seen := map[int]bool{}
	r.walkHeld(func(text string) bool { return strings.EqualFold(text, "containers") }, func(value *code.Data) {
		if containers := containersOf(value); containers != nil && !seen[containers.Start] {
			seen[containers.Start], r.pods = true, append(r.pods, r.manifestOf(value))
		}
	})
}

// manifestOf makes a pod of a specification, under the name of the file.
func (r *Reading) manifestOf(spec *code.Data) *doc.Node {
	at := r.Position(spec.Get("containers").Span)
	name := &doc.Node{Kind: doc.String, Key: "name", Value: strings.TrimSuffix(path.Base(r.Path()), path.Ext(r.Path())), At: at}
	body := r.manifestNode(spec, map[*code.Call]bool{})
	body.Key, body.KeyAt = "spec", at
	return &doc.Node{Kind: doc.Map, At: at, Children: []*doc.Node{
		{Kind: doc.String, Key: "apiVersion", Value: "v1", At: at}, {Kind: doc.String, Key: "kind", Value: "Pod", At: at},
		{Kind: doc.Map, Key: "metadata", At: at, Children: []*doc.Node{name}}, body,
	}}
}

// manifestNode spells a value as a manifest does. open holds the constructors that it lies within.
func (r *Reading) manifestNode(value *code.Data, open map[*code.Call]bool) *doc.Node {
	node := &doc.Node{Kind: doc.String, At: r.Position(value.Span)}
	if maker := value.Maker(); maker != nil && !open[maker] {
		value, open[maker] = modelOf(value), true
		defer delete(open, maker)
	}
	switch value.Kind {
	case code.List:
		node.Kind = doc.List
	case code.Object:
		node.Kind = doc.Map
	default:
		node.Value = r.word(value).Text
		if kind, isPlain := map[code.Kind]doc.Kind{code.Null: doc.Null, code.Bool: doc.Bool, code.Number: doc.Number}[value.Kind]; isPlain {
			node.Kind = kind
		}
		return node
	}
	for _, item := range value.Items {
		child := r.manifestNode(item, open)
		switch {
		case item.IsSpread:
		case has.Field("VolumeSource LocalObjectReference", item.Name()):
			// Go's types embed these.
			node.Children = append(node.Children, child.Children...)
		default:
			child.Key, child.KeyAt = manifestKey(item.Name()), child.At
			node.Children = append(node.Children, child)
		}
	}
	return node
}

func manifestKey(name string) string {
	words := knowledge.WordsOf(name)
	for i := 1; i < len(words); i++ {
		if words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]; has.Field("Pid Ipc", words[i]) {
			words[i] = strings.ToUpper(words[i])
		}
	}
	return strings.Join(words, "")
}
