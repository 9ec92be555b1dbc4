package chart

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// metadataOf builds .Chart.
func (r *renderer) metadataOf(own *instance) map[string]any {
	data := map[string]any{"Name": own.name, "IsRoot": own.Chart == r.root, "APIVersion": own.Metadata.Get("apiVersion").Text()}
	for key := range strings.FieldsSeq("version appVersion kubeVersion description home icon type") {
		data[capital(key)] = own.Metadata.Get(key).Text()
	}
	for key := range strings.FieldsSeq("annotations keywords sources deprecated maintainers dependencies") {
		value := r.dataOf(own.Metadata.Get(key), false)
		items, _ := value.([]any)
		for i, item := range items {
			if members, isMap := item.(map[string]any); isMap {
				fields := map[string]any{}
				for name, member := range members {
					fields[capital(name)] = member
				}
				items[i] = fields
			}
		}
		data[capital(key)] = value
	}
	if data["Annotations"] == nil {
		data["Annotations"] = map[string]any{}
	}
	return data
}

func capital(key string) string {
	first := min(len(key), 1)
	return strings.ToUpper(key[:first]) + key[first:]
}

// KubernetesVersion is that of the cluster which a chart is told of.
const KubernetesVersion = "v1.34.0"

type kubeVersion struct{ Version, GitVersion, Major, Minor string }

func (v kubeVersion) String() string { return v.Version }

type apiVersions []string

// Has is called by templates.
func (known apiVersions) Has(version string) bool { return slices.Contains(known, version) }

// capabilities are those of a cluster with no extensions.
func capabilities() map[string]any {
	versions := apiVersions{"v1", "apps/v1", "autoscaling/v1", "autoscaling/v2", "batch/v1", "policy/v1"}
	for group := range strings.FieldsSeq(`admissionregistration apiextensions authentication authorization certificates coordination
		discovery events flowcontrol.apiserver networking node rbac.authorization resource scheduling storage`) {
		versions = append(versions, group+".k8s.io/v1")
	}
	parts := strings.Split(KubernetesVersion[1:], ".")
	return map[string]any{
		"KubeVersion": kubeVersion{Version: KubernetesVersion, GitVersion: KubernetesVersion, Major: parts[0], Minor: parts[1]},
		"APIVersions": versions,
		"HelmVersion": struct{ Version, GitCommit, GitTreeState, GoVersion string }{Version: "v4.2.0"},
	}
}

// chartFiles is .Files. It opens only what a template asks for.
type chartFiles struct {
	r     *renderer
	chart *Chart
	names []string
}

func (*chartFiles) String() string { return "" }

// Get is called by templates, as are the other methods here.
func (f *chartFiles) Get(name string) string {
	f.r.spend(fileSteps + len(name))
	file := f.chart.read(name)
	if file == nil {
		return ""
	}
	f.r.spend(len(file.Text) / bytesPerStep)
	return file.Text
}

func (f *chartFiles) GetBytes(name string) []byte { return []byte(f.Get(name)) }

func (f *chartFiles) Lines(name string) []string {
	text := f.Get(name)
	if f.r.spend(strings.Count(text, "\n")); text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func (f *chartFiles) Glob(pattern string) fileSet {
	if f.names == nil {
		f.names = append([]string{}, f.chart.list(".")...)
	}
	// Helm's ** also crosses directories within a name, as in "files/**.json".
	pattern = strings.NewReplacer("**/", "*/**/", "**", "**/*").Replace(pattern)
	found := fileSet{}
	for _, name := range f.names {
		// Each group of alternatives multiplies the ways to match.
		f.r.spend(times(1+len(name)*len(pattern)/bytesPerStep, 1<<min(strings.Count(pattern, ","), 30)))
		isOwn := strings.HasPrefix(name, "templates/") || name == MetadataFile || name == "values.yaml"
		if !isOwn && doublestar.MatchUnvalidated(pattern, name) {
			found[name] = &globbed{text: f.Get(name), r: f.r}
		}
	}
	return found
}

type fileSet map[string]*globbed

type globbed struct {
	text string
	r    *renderer
}

func (g *globbed) String() string {
	g.r.spend(len(g.text) / bytesPerStep)
	return g.text
}

func (s fileSet) Get(name string) string {
	if s[name] == nil {
		return ""
	}
	return s[name].String()
}

func (s fileSet) AsConfig() string { return s.as(func(text string) string { return text }) }

func (s fileSet) AsSecrets() string {
	return s.as(func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) })
}

func (s fileSet) as(encode func(string) string) string {
	texts := map[string]any{}
	for name, file := range s {
		file.r.spend(fileSteps + len(file.text))
		texts[path.Base(name)] = encode(file.text)
	}
	return toYAML(texts)
}
