package kustomize_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/kubernetes"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/kustomize"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// built returns the objects that a tree gives for a directory, and the kinds of its problems.
func built(tb testing.TB, tree fs.FS, dir string) (objects []*doc.Node, problems []fact.ProblemKind) {
	tb.Helper()
	format := kubernetes.Format(kustomize.Generator(), kubernetes.Generator{Generate: func(_ *analyzers.Context, manifests *kubernetes.Manifests) {
		for _, each := range manifests.Drain() {
			if each.Dir == dir {
				objects = append(objects, each.Node)
			}
		}
	}})
	ctx := analyzers.NewContext(&analyzers.Target{Tree: tree}, analyzers.NewRegistry(nil, nil, nil))
	var files []*analyzers.File
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(name, ".yaml") {
			files = append(files, ctx.Sources.Optional(name, kubernetes.Name))
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	format.AnalyzeGroup(ctx, files)
	found, _ := analyzers.Finish(ctx)
	for _, subject := range found.Subjects {
		for problem := range fact.Of[fact.Problem](subject) {
			problems = append(problems, problem.Kind)
		}
	}
	return objects, problems
}

// settings spells each scalar as a line. A workload's own selector decides nothing that is judged.
func settings(objects []*doc.Node) (lines []string) {
	var visit func(prefix string, node *doc.Node)
	visit = func(prefix string, node *doc.Node) {
		if len(node.Children) == 0 && node.Present() && !strings.Contains(prefix, ".spec.selector.") {
			lines = append(lines, fmt.Sprintf("%s = %q", prefix, node.Value))
		}
		for i, child := range node.Children {
			if node.Is(doc.List) {
				visit(fmt.Sprintf("%s[%d]", prefix, i), child)
			} else {
				visit(prefix+"."+child.Key, child)
			}
		}
	}
	for _, object := range objects {
		visit(object.Get("kind").Text()+" "+object.Get("metadata", "name").Text(), object)
	}
	return lines
}

func overlay(tb testing.TB) fstest.MapFS {
	tb.Helper()
	archive, err := txtar.ParseFile("testdata/overlay.txtar")
	if err != nil {
		tb.Fatal(err)
	}
	tree := fstest.MapFS{}
	for _, file := range archive.Files {
		tree[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return tree
}

func TestBuildsWhatKustomizeBuilds(t *testing.T) {
	program, dir := testtool.Need(t, "kustomize"), t.TempDir()
	if err := os.CopyFS(dir, overlay(t)); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), program, "build", filepath.Join(dir, "top"))
	command.Env, command.Stderr = []string{"HOME=" + t.TempDir()}, t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	printed, err := doc.Parse(doc.NewSource("", strings.NewReplacer("pre-", "", "-suf", "").Replace(string(output))), doc.YAML)
	if err != nil {
		t.Fatal(err)
	}
	objects, problems := built(t, overlay(t), "top")
	got, want := settings(objects), settings(printed.Roots)
	for _, line := range slices.Concat(got, want) {
		if isOurs := slices.Contains(got, line); isOurs != slices.Contains(want, line) {
			t.Errorf("%s: ours %t, Kustomize's %t", line, isOurs, !isOurs)
		}
	}
	if len(problems) > 0 || len(want) == 0 {
		t.Errorf("got the problems %q, for %d settings", problems, len(want))
	}
}

const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a, image: a}]}\n"

func TestBuildsThatMultiplyEndInAFinding(t *testing.T) {
	bases := fstest.MapFS{"40/kustomization.yaml": {Data: []byte("resources: [pod.yaml]")}, "40/pod.yaml": {Data: []byte(pod)}}
	for level := range 40 {
		bases[fmt.Sprint(level, "/kustomization.yaml")] = &fstest.MapFile{Data: fmt.Appendf(nil, "resources: [../%d, ../%[1]d]", level+1)}
	}
	var copies strings.Builder
	for i := range 100 {
		fmt.Fprintf(&copies, "{op: copy, from: /spec, path: /spec/a%d},", i)
	}
	doubling := fstest.MapFS{
		"kustomization.yaml": {Data: []byte("resources: [pod.yaml]\npatches: [{target: {kind: Pod}, patch: '[" + copies.String() + "]'}]")}, "pod.yaml": {Data: []byte(pod)},
	}
	merges := fstest.MapFS{
		"kustomization.yaml": {Data: []byte("resources: [pod.yaml]\npatches: [{path: patch.yml}]")}, "pod.yaml": {Data: []byte(pod)},
		"patch.yml": {Data: []byte(strings.Replace(pod, "image: a", "env: ["+strings.ReplaceAll(strings.Repeat(copies.String(), 100), "op: copy, from: /spec, path", "name")+"]", 1))},
	}
	for name, tree := range map[string]fstest.MapFS{"bases": bases, "copies": doubling, "merges": merges} {
		if _, problems := built(t, tree, ""); !slices.Contains(problems, fact.TooLarge) {
			t.Errorf("%s: got the problems %q", name, problems)
		}
	}
}

func FuzzKustomization(f *testing.F) {
	tree := overlay(f)
	f.Add(string(tree["top/kustomization.yaml"].Data), string(tree["top/merge.yaml"].Data), string(tree["top/operations.json"].Data))
	f.Fuzz(func(t *testing.T, kustomization, merge, operations string) {
		tree["top/kustomization.yaml"].Data, tree["top/merge.yaml"].Data, tree["top/operations.json"].Data = []byte(kustomization), []byte(merge), []byte(operations)
		objects, _ := built(t, tree, "top")
		for _, object := range objects {
			object.Walk(func(node *doc.Node) {
				if node.At.Path == "" {
					t.Errorf("%q has no place", node.Key)
				}
			})
		}
	})
}
