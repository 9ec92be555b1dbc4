package schema

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

const header = "bulkhead: v1\nname: docs\n"

func parse(tb testing.TB, text string) *doc.Node {
	tb.Helper()
	document, err := doc.Parse(doc.NewSource("p.yaml", text), doc.YAML)
	if err != nil {
		tb.Fatal(err)
	}
	return document.Root()
}

func soundPolicy(tb testing.TB) string {
	tb.Helper()
	text, err := os.ReadFile("testdata/sound.yaml")
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func expectViolations(t *testing.T, found []Violation, want []string) {
	t.Helper()
	var got []string
	for _, violation := range found {
		got = append(got, violation.Error())
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestEveryErrorIsReportedOnceInPlainWords(t *testing.T) {
	for name, test := range map[string]struct {
		text string
		want []string
	}{
		"sound": {text: soundPolicy(t)},
		"a bad value hides nothing": {"bulkhead: v1\negress:\n  default: dney\n  dsn: managed\n", []string{
			"p.yaml:3: `egress.default` cannot be `dney`; did you mean `deny`?",
			"p.yaml:4: `egress` has an unknown field `dsn`; did you mean `dns`?",
			"p.yaml:1: The document lacks the required field `name`.",
		}},
		"a misspelt required field is not also missing": {header + "egress: {grants: [{hots: example.com}]}", []string{
			"p.yaml:3: `egress.grants[0]` has an unknown field `hots`; did you mean `host`?",
		}},
		"types": {header + "sandbox:\n  mounts:\n  hooks: x\n  tools: [a]\n  noNewPrivileges: maybe", []string{
			"p.yaml:4: `sandbox.mounts` is empty; it must be a list.",
			"p.yaml:5: `sandbox.hooks` is `x`; it must be a list.",
			"p.yaml:6: `sandbox.tools` is a list; it must be a mapping.",
			"p.yaml:7: `sandbox.noNewPrivileges` is `maybe`; it must be `true` or `false`.",
		}},
		"values": {header + "egress:\n  deny: [10.0.0.0/99]\n  grants:\n  - {host: a, ports: [0], methods: [], expires: 1M}", []string{
			"p.yaml:4: `egress.deny[0]` is `10.0.0.0/99`; it must be a host name",
			"p.yaml:6: `egress.grants[0].ports[0]` is `0`; it must be a port from 1 to 65535.",
			"p.yaml:6: `egress.grants[0].methods` is empty; it needs at least one entry.",
			"p.yaml:6: `egress.grants[0].expires` is `1M`; it must be `run`, `never` or a duration",
		}},
		"across fields": {header + "sandbox:\n  runtime: process\n  rootfs: read-only\n  workspace: 3", []string{
			"p.yaml:6: `sandbox.workspace` is `3`; it must be `per-run` or `shared`.",
			"p.yaml:5: `rootfs` needs the runtime `container` or `vm`.",
		}},
		"alternatives": {header + "appliesTo: [a, {path: b, subject: [c]}]", []string{
			"p.yaml:3: `appliesTo[1]` has an unknown field `subject`; did you mean `subjects`?",
		}},
		"an assigned value is not repeated": {header + "sandbox: {env: [DB_PASSWORD=hunter2]}", []string{"p.yaml:3: `sandbox.env[0]` is `DB_PASSWORD=…`;"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, found := Root("policy").Validate(parse(t, test.text))
			expectViolations(t, found, test.want)
		})
	}
}

func TestSpellingsArePutRight(t *testing.T) {
	clean, found := Root("policy").Validate(parse(t, header+`
sandbox: {user: "10001", noNewPrivileges: "TRUE"}
egress: {default: Deny, grants: [{host: Docs.Example.COM, methods: [get], ports: ["443"]}]}
control: {budgets: {tokens: 2e6}}`))
	expectViolations(t, found, nil)
	var got []string
	clean.Walk(func(node *doc.Node) { got = append(got, strings.Fields(node.Value)...) })
	if want := strings.Fields("v1 docs 10001 true deny docs.example.com GET 443 2000000"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMessagesShowNoSecret(t *testing.T) {
	text, tokens := secrettest.Plant(header + "sandbox: {rootfs: '" + strings.Repeat("x ", 30) + "{{secret:github}}'}")
	if _, found := Root("policy").Validate(parse(t, text)); len(found) != 1 || strings.Contains(found[0].Reason, tokens[0][:16]) {
		t.Errorf("got %v", found)
	}
}

// The memo and the field-by-field path must both agree with one plain unification.
func TestShortcutsAgreeWithCUE(t *testing.T) {
	value, err := Root("policy").compile()
	if err != nil {
		t.Fatal(err)
	}
	quick, sound := newMemo(value), parse(t, soundPolicy(t))
	values := parse(t, `[process, broker, x, 0, 7, true, null, [], {}, [GET], {path: a}, "*"]`).Items()
	rapid.Check(t, func(t *rapid.T) {
		root := clone(sound)
		var nodes []*doc.Node
		root.Walk(func(node *doc.Node) { nodes = append(nodes, node) })
		node, other := rapid.SampledFrom(nodes[1:]).Draw(t, "node"), rapid.SampledFrom(values).Draw(t, "value")
		node.Kind, node.Value, node.Children = other.Kind, other.Value, other.Children
		if node.Key != "" && rapid.Bool().Draw(t, "rename") {
			key := rapid.SampledFrom([]string{"variable", "appliesTo", "deny", "zzz"}).Draw(t, "key")
			// No parser gives a mapping one key twice.
			if !slices.ContainsFunc(nodes, func(parent *doc.Node) bool { return slices.Contains(parent.Children, node) && parent.Get(key) != nil }) {
				node.Key = key
			}
		}
		want := fits(value, root)
		if got := quick.fits(root); got != want {
			t.Fatalf("the memo says %v, and CUE %v", got, want)
		}
		if clean, found := Root("policy").Validate(root); len(found) == 0 && !fits(value, clean) || len(found) > 0 && want {
			t.Fatalf("CUE says %v, with violations %v", want, found)
		}
	})
}

func TestEverySchemaHasItsRootAndAJSONSchema(t *testing.T) {
	for _, name := range Names() {
		if _, err := Root(name).JSONSchema(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestJSONSchemaAcceptsASoundPolicyAndRefusesTypos(t *testing.T) {
	text, err := Root("policy").JSONSchema()
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("policy.json", decoded); err != nil {
		t.Fatal(err)
	}
	editor, sound := compiler.MustCompile("policy.json"), soundPolicy(t)
	if err := editor.Validate(plain(parse(t, sound))); err != nil {
		t.Error(err)
	}
	for right, wrong := range map[string]string{"dns:": "dsn:", "read-only": "readonly", "45m": "soon", "rootfs:": "rotfs:", "store:": "stor:"} {
		if editor.Validate(plain(parse(t, strings.Replace(sound, right, wrong, 1)))) == nil {
			t.Errorf("%s is accepted", wrong)
		}
	}
}

func BenchmarkValidate(b *testing.B) {
	root := parse(b, soundPolicy(b))
	for b.Loop() {
		Root("policy").Validate(root)
	}
}
