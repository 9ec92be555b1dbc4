// Package kubernetes reads manifests: each container of each pod, joined with
// the network policies that select it and the roles of its service account.
//
// It follows Kubernetes 1.34, and the source of Cilium and agent-sandbox 0.5.6.
package kubernetes

import (
	"iter"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Name is the format of manifests, and of the files that they are made from.
const Name fact.Format = "kubernetes"

// Format reads all the manifests of a target together, with those that the generators make.
func Format(generators ...Generator) analyzers.Format {
	format := analyzers.Format{
		Name:       Name,
		Candidates: []string{"*.yaml", "*.yml", "*.json", "*.{yaml,yml}.{tmpl,tpl,j2,template}"},
		Cues:       []string{"apiVersion", configMapKind, "fluxcd.io/", "argoproj.io/", "OCIRepository"},
		Sniff: func(text string) bool {
			return sniff(text) || holdsAgentConfigMap(text) || slices.ContainsFunc(generators, func(each Generator) bool { return each.Sniff != nil && each.Sniff(text) })
		},
		AnalyzeGroup: func(ctx *analyzers.Context, files []*analyzers.File) { generate(ctx, files, generators) },
		EmbedNode:    func(ctx *analyzers.Context, _ *fact.Subject, root *doc.Node) { analyze(ctx, []Manifest{{Node: root}}) },
	}
	for _, generator := range generators {
		format.Paths = append(format.Paths, generator.Paths...)
	}
	return format
}

// Read judges manifests that another format has made, and returns the containers of each.
func Read(ctx *analyzers.Context, manifests []Manifest) map[*doc.Node][]*fact.Subject {
	return analyze(ctx, manifests).containers
}

func analyze(ctx *analyzers.Context, manifests []Manifest) *cluster {
	c := &cluster{
		ctx: ctx, budget: ctx.Budget(""),
		byKind: map[string][]*object{}, containers: map[*doc.Node][]*fact.Subject{}, readEntries: map[*doc.Node]bool{},
	}
	var pods []*pod
	var unread []*object
	for _, manifest := range manifests {
		for _, each := range appendObjects(nil, manifest.Node, "", manifest.Dir) {
			each.family = manifest.family
			c.add(each)
			own := podsOf(each)
			if pods = append(pods, own...); len(own) == 0 && !joinedKinds[each.kind] && each.kind != configMapKind {
				unread = append(unread, each)
			}
		}
	}
	c.readPolicies()
	for _, each := range pods {
		c.readPod(each)
	}
	c.readUnusedPolicies()
	nameUnread(ctx, append(unread, c.readOtherConfigMaps()...))
	return c
}

// joinedKinds matter without holding a pod.
var joinedKinds = map[string]bool{
	"NetworkPolicy": true, "CiliumNetworkPolicy": true, "CiliumClusterwideNetworkPolicy": true,
	"ServiceAccount": true, "Role": true, "ClusterRole": true, "RoleBinding": true, "ClusterRoleBinding": true,
	"Secret": true, "SandboxClaim": true, "CiliumCIDRGroup": true, "Namespace": true,
}

// cutShort is a length near that at which the text given to sniff ends before its file does.
const cutShort = 1000 << 10

// sniff goes by lines, so that it also recognises a manifest that does not parse.
func sniff(text string) bool {
	if !strings.Contains(text, "apiVersion") {
		return false
	}
	mayHoldPods := strings.Contains(text, "containers:") || strings.Contains(text, `"containers"`) || len(text) > cutShort
	for kind := range kindsIn(text) {
		_, isWorkload := templatePaths[kind]
		if isWorkload || joinedKinds[kind] || strings.HasSuffix(kind, "List") || mayHoldPods && (mayDefinePods(kind) || len(text) > cutShort) {
			return true
		}
	}
	return false
}

// HoldsKind reports whether a text has a top-level object of one of some kinds.
func HoldsKind(text string, kinds ...string) bool {
	for kind := range kindsIn(text) {
		if slices.Contains(kinds, kind) {
			return true
		}
	}
	return false
}

// kindsIn yields the kind of each top-level object.
func kindsIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		margin, rest := -1, text
		for line := range strings.Lines(text) {
			document := rest
			rest = rest[len(line):]
			content := strings.TrimLeft(line, " \t")
			switch indent := len(line) - len(content); {
			case strings.HasPrefix(line, "---"):
				margin = -1
			case content == "" || strings.ContainsAny(content[:1], "#\n%") || has.AnyPrefix(content, "{{", "{%", "<%"):
			case margin < 0 && content[0] == '{':
				document, _, hasMore := strings.Cut(document, "\n---")
				if margin = 0; !yield(flowKind(document)) || !hasMore {
					return
				}
			case margin < 0 || indent <= margin:
				margin = indent
				if kind, found := valueOfKind(content); found && !yield(kind) {
					return
				}
			}
		}
	}
}

// flowKind returns the kind in the outermost braces of JSON or flow-style YAML.
func flowKind(text string) string {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		if kind, found := valueOfKind(text[i:]); found && depth == 1 && !quoted {
			return kind
		}
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && c == '{':
			depth++
		case !quoted && c == '}':
			depth--
		}
	}
	if depth > 0 && strings.Contains(text, `"items"`) {
		return "List" // kubectl writes a list's kind after its items.
	}
	return ""
}

func valueOfKind(text string) (string, bool) {
	const longestKind = 100
	rest, isKind := strings.CutPrefix(strings.TrimPrefix(text[:min(len(text), longestKind)], `"`), "kind")
	if !isKind {
		return "", false
	}
	rest, isKey := strings.CutPrefix(strings.TrimLeft(rest, `" `), ":")
	rest = strings.TrimLeft(rest, "\"' \t")
	if end := strings.IndexAny(rest, "\"' \t\n,}"); end >= 0 {
		rest = rest[:end]
	}
	return rest, isKey
}
