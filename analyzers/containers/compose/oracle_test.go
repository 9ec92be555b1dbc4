package compose

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	composedotenv "github.com/compose-spec/compose-go/v2/dotenv"
	composeloader "github.com/compose-spec/compose-go/v2/loader"
	"github.com/compose-spec/compose-go/v2/types"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// TestAgreesWithComposeGo compares each scenario's services with what Compose's own loader makes of them.
// Where that refuses a project, the analyzer must report a problem or leave something unresolved.
func TestAgreesWithComposeGo(t *testing.T) {
	t.Setenv("HOME", "/home/user")
	archives, err := filepath.Glob("../../../fixtures/scenarios/compose/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			dir := t.TempDir()
			if err != nil || txtar.Write(archive, dir) != nil {
				t.Fatalf("cannot unpack: %v", err)
			}
			first := archive.Files[0].Name
			subjects := analyzeFile(t, dir, first)
			project, err := load(t, dir, first)
			if err != nil {
				if !slices.ContainsFunc(subjects, hasDoubt) {
					t.Errorf("the loader refuses what the analyzer takes: %v", err)
				}
				return
			}
			var got, want []string
			for _, subject := range subjects {
				got = append(got, describeSubject(subject, dir)...)
			}
			for _, service := range project.Services {
				want = append(want, describeService(project, service)...)
			}
			slices.Sort(got)
			if slices.Sort(want); !slices.Equal(got, want) {
				t.Errorf("analyzer:\n%s\nloader:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}

// noCommands leaves commands unread, since the loader does not read them either.
type noCommands struct{}

func (noCommands) Script(*analyzers.Context, *fact.Subject, analyzers.Script)      {}
func (noCommands) Command(*analyzers.Context, *fact.Subject, analyzers.Invocation) {}

func analyzeFile(t *testing.T, dir, name string) []*fact.Subject {
	t.Helper()
	ctx := analyzers.NewContext(&analyzers.Target{Tree: os.DirFS(dir)}, analyzers.NewRegistry(nil, nil, noCommands{}))
	analyze(ctx, ctx.Sources.Optional(name, Name))
	found, _ := analyzers.Finish(ctx)
	return found.Subjects
}

func load(t *testing.T, dir, name string) (*types.Project, error) {
	t.Helper()
	details := types.ConfigDetails{WorkingDir: dir, Environment: types.Mapping{}}
	for _, each := range []string{name, "compose.override.yaml"} {
		if _, err := os.Stat(filepath.Join(dir, each)); err == nil {
			details.ConfigFiles = append(details.ConfigFiles, types.ConfigFile{Filename: filepath.Join(dir, each)})
		}
	}
	if variables, err := composedotenv.GetEnvFromFile(nil, []string{filepath.Join(dir, ".env")}); err == nil {
		details.Environment = variables
	}
	return composeloader.LoadWithContext(t.Context(), details, func(options *composeloader.Options) { options.SetProjectName("test", true) })
}

func hasDoubt(subject *fact.Subject) bool {
	return fact.First[fact.Problem](subject) != nil ||
		slices.ContainsFunc(subject.Facts, func(stated fact.Fact) bool { return stated.Source().State == fact.Unresolved })
}

func describeSubject(subject *fact.Subject, dir string) []string {
	if subject.Kind != fact.KindContainer {
		return nil
	}
	var lines []string
	add := func(parts ...any) { lines = append(lines, subject.Name+": "+fmt.Sprintln(parts...)) }
	add("privileged", subject.Lacks(fact.Unprivileged), "read-only", subject.Holds(fact.ReadOnlyRoot))
	add("host network", subject.Lacks(fact.PrivateNetwork), "host PIDs", subject.Lacks(fact.PrivatePIDs))
	anchors := strings.NewReplacer(string(fact.Checkout), dir, string(fact.Home), "/home/user")
	for _, stated := range subject.Facts {
		origin := stated.Source()
		if origin.State == fact.Defaulted || strings.HasSuffix(origin.At.Path, "Dockerfile") || isLateMount(origin) {
			continue
		}
		switch stated := stated.(type) {
		case *fact.User:
			add("user", stated.Name)
		case *fact.Image:
			add("image", stated.Reference)
		case *fact.Capability:
			add("capability", stated.Name)
		case *fact.Listener:
			add("port", stated.Address, stated.Port)
		case *fact.Variable:
			add("variable", stated.Name)
		case *fact.Mount:
			add("mount", filepath.Clean(anchors.Replace(string(stated.From))), stated.Target, stated.Access == fact.Read)
		}
	}
	return lines
}

// isLateMount reports whether a fact comes from a key that Compose resolves only when it starts a service.
func isLateMount(origin *fact.Origin) bool {
	key, _, _ := strings.Cut(origin.Excerpt, ":")
	return slices.Contains([]string{"secrets", "volumes_from", "use_api_socket"}, key)
}

func describeService(project *types.Project, service types.ServiceConfig) []string {
	var lines []string
	add := func(parts ...any) { lines = append(lines, service.Name+": "+fmt.Sprintln(parts...)) }
	add("privileged", service.Privileged, "read-only", service.ReadOnly)
	add("host network", service.NetworkMode == "host", "host PIDs", service.Pid == "host")
	if service.User != "" {
		add("user", service.User)
	}
	if service.Build == nil {
		add("image", service.Image)
	}
	for _, name := range service.CapAdd {
		add("capability", container.CapabilityName(name))
	}
	for _, port := range service.Ports {
		add("port", port.HostIP, port.Published)
	}
	for name := range service.Environment {
		add("variable", name)
	}
	for _, volume := range service.Volumes {
		if volume.Type == types.VolumeTypeVolume {
			volume.Source = project.Volumes[volume.Source].DriverOpts["device"]
		}
		add("mount", volume.Source, volume.Target, volume.ReadOnly)
	}
	return lines
}
