package plan

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// neighbours stand beside every module of these tests.
var neighbours = map[string]string{
	"inputs.tf": `
variable "layered" { default = "default" }
variable "typed" {
  type    = list(object({ name = string, on = optional(bool, true) }))
  default = [{ name = "a" }, { name = "b", on = false }]
}
locals { overridden = 1 }
module "child" {
  source   = "./child"
  for_each = toset(["x", "y"])
  word     = each.key
}`,
	"terraform.tfvars": `layered = "tfvars"`,
	"a.auto.tfvars":    `layered = "auto"`,
	"z_override.tf":    `locals { overridden = 2 }`,
	"boot.tftpl":       "%{ for name in names ~}\n- ${name} $${HOME}\n%{ endfor ~}\n%{ if loud }!%{ else }.%{ endif }",
	"child/main.tf":    "variable \"word\" {}\noutput \"text\" { value = \"${var.word} ${path.module} ${file(\"${path.module}/note\")}\" }",
	"child/note":       "noted",
}

func filesWith(main string) fstest.MapFS {
	tree := fstest.MapFS{"main.tf": {Data: []byte(main)}}
	for name, text := range neighbours {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

// evaluate returns the input of the resources that a text declares, and what went wrong.
func evaluate(main string) (inputs []*Value, problems []fact.ProblemKind) {
	ctx := analyzers.NewContext(&analyzers.Target{Tree: filesWith(main)}, nil)
	for _, each := range NewReader(ctx).Plan(analyzers.NewFile("main.tf", nil)).Of("terraform_data") {
		inputs = append(inputs, each.Body().Get("input"))
	}
	found, _ := analyzers.Finish(ctx)
	for _, subject := range found.Subjects {
		for problem := range fact.Of[fact.Problem](subject) {
			problems = append(problems, problem.Kind)
		}
	}
	return inputs, problems
}

func holding(expression string) string {
	return "resource \"terraform_data\" \"it\" {\n  input = " + expression + "\n}\n"
}

var expressions = []string{
	`[var.layered, var.typed, local.overridden]`,
	`[for each in module.child : each.text]`,
	`templatefile("boot.tftpl", { names = ["a", "b"], loud = false })`,
	"<<-EOT\n    one\n      ${1 + 2 * 3} %%{ $${x}\n    EOT\n",
	`[7 % 4, -(1 - 3), 5 / 2, 1 < 2 && !(2 <= 1), "a" == "b" || [1] != [1], null == ""]`,
	`{ for i, name in ["a", "b", "c"] : upper(name) => i if name != "b" }`,
	`{ for each in var.typed : "all" => each.name... }`,
	`[var.typed[*].name, var.typed.*.on, var.typed[1]["name"]]`,
	`[try(var.typed[5], { a = 1 }.b, "third"), can({ a = 1 }.b), coalesce("", null, "x"), lookup({ a = 1 }, "b", 2), one([]), element(["a", "b"], 3)]`,
	`[merge({ a = 1, b = 1 }, null, { b = 2 }), merge([{ a = 1 }, { c = 3 }]...), concat(["a"], ["b"]), flatten([[1], [[2]], 3]), compact(["", "a"])]`,
	`[distinct(["b", "a", "b"]), sort(["b", "a"]), tolist(toset(["b", "a"])), keys({ b = 1, a = 2 }), values({ b = 1, a = 2 }), range(3), range(1, 6, 2)]`,
	`[length("día"), length({ a = 1 }), contains(["a"], "a"), anytrue([false]), alltrue([]), startswith("ab", "a"), endswith("ab", "a"), strcontains("abc", "b")]`,
	`[lower("A"), trimspace(" a\n"), chomp("a\n\n"), trim("-a-", "-"), trimprefix("aab", "a"), trimsuffix("abb", "b"), basename("a/b"), dirname("a/b"), tostring(1)]`,
	`[indent(2, "a\nb"), replace("a-b", "-", "+"), join(", ", split(" ", "a b")), format("%s=%d%%", "a", 1), base64encode("a"), base64decode("YQ=="), filebase64("child/note")]`,
	`[jsonencode({ b = [1, null], a = "x\"\n" }), jsondecode("{\"a\": [true]}"), yamldecode("a: [b]"), yamldecode("#cloud-config\n${yamlencode({ a = ["x\ny"], b = {} })}")]`,
}

// TestAgreesWithOpenTofu runs the real program on a module that needs no provider.
func TestAgreesWithOpenTofu(t *testing.T) {
	tofu, dir := testtool.Need(t, "tofu"), t.TempDir()
	all := "jsonencode([\n" + strings.Join(expressions, ",\n") + "])"
	if err := os.CopyFS(dir, filesWith("locals {\n  all = "+all+"\n}")); err != nil {
		t.Fatal(err)
	}
	var output []byte
	for _, verb := range []string{"get", "console"} {
		command := exec.CommandContext(t.Context(), tofu, verb)
		command.Dir, command.Env, command.Stdin = dir, []string{"HOME=" + filepath.Join(dir, "home")}, strings.NewReader("local.all\n")
		var err error
		if output, err = command.CombinedOutput(); err != nil {
			t.Fatalf("tofu %s: %v\n%s", verb, err, output)
		}
	}
	// The console quotes a string as HCL does.
	var quoted string
	if err := json.Unmarshal([]byte(strings.NewReplacer("$${", "${", "%%{", "%{").Replace(string(output))), &quoted); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	inputs, problems := evaluate(holding(all))
	var want, got []any
	if json.Unmarshal([]byte(quoted), &want) != nil || len(problems) > 0 || json.Unmarshal([]byte(inputs[0].Text()), &got) != nil {
		t.Fatalf("problems %v in %s", problems, quoted)
	}
	for i, expression := range expressions {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Errorf("%s\n got %v\nwant %v", expression, got[i], want[i])
		}
	}
}

func TestUnknownsKeepWhatIsKnown(t *testing.T) {
	for expression, want := range map[string]string{
		`"KEY=${var.absent}"`:                           "KEY=${var_absent}",
		`trimspace(" a ${aws_eip.box.public_ip} ")`:     "a ${aws_eip_box_public_ip}",
		`var.absent ? "--flag" : ""`:                    "--flag",
		`var.absent ? true : false`:                     "${var_absent}",
		`join(" ", [for each in var.absent : "-v"])`:    "-v",
		`join(" ", concat(["a"], var.absent))`:          "a ${var_absent}",
		`(var.absent ? "a" : "") == "" ? "yes" : "yes"`: "yes",
		`terraform_data.it.input`:                       "${input}",
	} {
		if inputs, _ := evaluate(holding(expression)); inputs[0].Text() != want {
			t.Errorf("%s is %q, want %q", expression, inputs[0].Text(), want)
		}
	}
}

// doubling declares locals that each use the one before twice.
func doubling(form string) string {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, "locals {\n  n%d = %s\n}\n", i+1, strings.ReplaceAll(form, "@", fmt.Sprint("local.n", i)))
	}
	return text.String() + "locals {\n  n0 = \"ab\"\n}\n" + holding("local.n100")
}

func TestFloodsAreRefused(t *testing.T) {
	for name, main := range map[string]string{
		"brackets":   holding(strings.Repeat("(", 100_000)),
		"negations":  holding(strings.Repeat("!", 100_000) + "true"),
		"conditions": holding(strings.Repeat("a?b:", 50_000) + "c"),
		"splats":     holding("a" + strings.Repeat("[*]", 50_000)),
		"directives": holding(`"` + strings.Repeat("%{if a}", 30_000) + `"`),
		"sums":       holding(strings.Repeat("1+", 100_000) + "1"),
		"lines":      holding("<<E\n" + strings.Repeat("a\n", 200_000) + "E\n"),
		"digits":     holding(strings.Repeat("1", 200_000)),
		"texts":      doubling(`"${@}${@}"`),
		"lists":      doubling(`[@, @]`),
		"encodings":  doubling(`jsonencode([@])`),
		"replacing":  doubling(`replace(@, "a", @)`),
		"open":       holding(strings.Repeat("(var.absent ? [", 40) + "range(1e9)" + strings.Repeat("] : [])", 40)),
		"loops":      holding(`[for a in range(999) : [for b in range(999) : [for c in range(999) : 1]]]`),
		"count":      "resource \"terraform_data\" \"it\" {\n  count = 1e12\n}",
		"modules":    "module \"it\" {\n  count  = 1e5\n  source = \"./child\"\n}",
	} {
		t.Run(name, func(t *testing.T) {
			if _, problems := evaluate(main); !slices.Contains(problems, fact.TooLarge) {
				t.Errorf("problems are %v", problems)
			}
		})
	}
}

func FuzzEvaluate(f *testing.F) {
	for _, expression := range expressions {
		f.Add(holding(expression))
	}
	f.Fuzz(func(t *testing.T, main string) {
		inputs, _ := evaluate(main)
		for _, input := range inputs {
			if input != nil && input.Position().Path == "" {
				t.Error("a value has no position")
			}
		}
	})
}
