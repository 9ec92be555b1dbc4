package chart

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// givenValues is the file, beside a chart's own values, that a test passes as with --values.
const givenValues = "given.yaml"

func helm(t *testing.T, arguments ...string) (string, error) {
	t.Helper()
	command := exec.CommandContext(t.Context(), testtool.Need(t, "helm"), arguments...)
	command.Env = []string{"HOME=" + t.TempDir()}
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, &complaints)
	}
	return string(output), err
}

func rootsOf(t *testing.T, name, text string) []*doc.Node {
	t.Helper()
	document, err := doc.Parse(doc.NewSource(name, text), doc.YAML)
	if err != nil {
		t.Fatal(err)
	}
	return document.Roots
}

// settings spells each scalar of some objects as a line, in a fixed order.
func settings(roots []*doc.Node) (lines []string) {
	var visit func(prefix string, node *doc.Node)
	visit = func(prefix string, node *doc.Node) {
		if len(node.Children) == 0 && node.Present() {
			lines = append(lines, fmt.Sprintf("%s = %s %q", prefix, node.Kind, node.Value))
		}
		for i, child := range node.Children {
			if node.Is(doc.List) {
				visit(fmt.Sprintf("%s[%d]", prefix, i), child)
			} else {
				visit(prefix+"."+child.Key, child)
			}
		}
	}
	for _, root := range roots {
		visit(root.Get("kind").Text()+"/"+root.Get("metadata", "name").Text(), root)
	}
	slices.Sort(lines)
	return lines
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return found
	})
}

// bothRender returns the settings that we and Helm make of a chart.
func bothRender(t *testing.T, dir string) (rendering Rendering, ours, theirs []string, err error) {
	t.Helper()
	release := Release{Name: "trial", Namespace: "yard"}
	arguments := []string{"template", release.Name, dir, "--namespace", release.Namespace, "--kube-version", KubernetesVersion}
	if given, err := os.ReadFile(filepath.Join(dir, givenValues)); err == nil {
		release.Values, arguments = rootsOf(t, givenValues, string(given))[0], append(arguments, "--values", filepath.Join(dir, givenValues))
	}
	output, err := helm(t, arguments...)
	allowance := &budget.Budget{}
	if loaded := (Shelf{}).Load(os.DirFS(dir), ".", allowance); loaded != nil {
		rendering = loaded.Render(release, allowance)
	}
	var roots []*doc.Node
	for _, manifest := range rendering.Manifests {
		roots = append(roots, manifest.Node)
	}
	t.Logf("%d steps", allowance.Spent())
	return rendering, settings(roots), settings(rootsOf(t, "helm", output)), err
}

func TestRenderingAgreesWithHelm(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no charts")
	}
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			dir := unpacked(t, name)
			if _, err := os.Stat(filepath.Join(dir, "packed")); err == nil {
				if _, err := helm(t, "package", filepath.Join(dir, "packed"), "--destination", filepath.Join(dir, "charts")); err != nil {
					t.Fatal(err)
				}
			}
			rendering, ours, theirs, err := bothRender(t, dir)
			if err != nil || len(theirs) == 0 {
				t.Fatalf("helm gives nothing: %v", err)
			}
			if !slices.Equal(ours, theirs) || len(rendering.Failures) > 0 {
				t.Errorf("only ours:\n%s\nonly Helm's:\n%s\nfailures: %v", strings.Join(without(ours, theirs), "\n"), strings.Join(without(theirs, ours), "\n"), rendering.Failures)
			}
		})
	}
}

func unpacked(t *testing.T, name string) string {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, file := range archive.Files {
		full := filepath.Join(dir, file.Name)
		if err := os.MkdirAll(filepath.Dir(full), fs.ModePerm); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(full, file.Data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
