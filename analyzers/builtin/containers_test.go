package builtin

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/link"
)

// meanings returns what the facts of the containers say, without where and how they say it.
func meanings(t *testing.T, read func(*analyzers.Context)) []string {
	t.Helper()
	ctx := analyzers.NewContext(&analyzers.Target{Tree: fstest.MapFS{}}, Registry())
	read(ctx)
	found, _ := analyzers.Finish(ctx)
	var lines []string
	for _, subject := range link.Resolve(found.Subjects, link.Options{}) {
		for _, stated := range subject.Facts {
			if _, isEditors := stated.(*fact.Socket); isEditors {
				continue
			}
			*stated.Source() = fact.Origin{State: stated.Source().State}
			line, err := json.Marshal(stated)
			if err != nil {
				t.Fatal(err)
			}
			lines = append(lines, string(line))
		}
	}
	slices.Sort(lines)
	return lines
}

func asFile(name, text string) func(*analyzers.Context) {
	return func(ctx *analyzers.Context) {
		Registry().ByPath(name)[0].Analyze(ctx, analyzers.NewFile(name, []byte(text)))
	}
}

func TestOneSandboxInEveryContainerFormat(t *testing.T) {
	want := meanings(t, func(ctx *analyzers.Context) {
		const line = `docker run --privileged --read-only -u 10001 --cap-add NET_ADMIN --security-opt seccomp=unconfined --pid host \
			--network none -v .:/w -v ~/.ssh:/keys:ro -e GH_TOKEN -p 80:80 --add-host h:host-gateway example.com/tools:1`
		ctx.Shell(&fact.Subject{}, analyzers.Script{Source: doc.NewSource("run.sh", line), Setting: analyzers.Setting{Dir: ".", Phase: fact.PhaseManual}})
	})
	if !slices.ContainsFunc(want, func(line string) bool { return strings.Contains(line, `"source":"~/.ssh"`) }) {
		t.Fatalf("the run line was not read: %s", want)
	}
	for name, text := range map[string]string{
		"compose.yaml": `services: {box: {image: "example.com/tools:1", privileged: true, read_only: true, user: "10001", cap_add: [NET_ADMIN],
  security_opt: ["seccomp:unconfined"], pid: host, network_mode: none, volumes: [".:/w", "~/.ssh:/keys:ro"],
  environment: [GH_TOKEN], ports: ["80:80"], extra_hosts: ["h:host-gateway"]}}`,
		".devcontainer.json": `{"image": "example.com/tools:1", "privileged": true, "remoteUser": "10001", "capAdd": ["NET_ADMIN"],
			"securityOpt": ["seccomp=unconfined"], "runArgs": ["--read-only", "--pid=host", "--network", "none", "--add-host=h:host-gateway"],
			"workspaceMount": "source=${localWorkspaceFolder},target=/w,type=bind", "appPort": "80:80",
			"mounts": ["source=${localEnv:HOME}/.ssh,target=/keys,type=bind,readonly"], "containerEnv": {"GH_TOKEN": "${localEnv:GH_TOKEN}"}}`,
	} {
		if got := meanings(t, asFile(name, text)); !slices.Equal(got, want) {
			t.Errorf("%s:\n%s\nthe run line:\n%s", name, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

func TestDevContainerLabelMergesItsFragments(t *testing.T) {
	const label = `[{"privileged": true, "remoteUser": "root"}, {"privileged": false, "remoteUser": "dev"}]`
	got := strings.Join(meanings(t, func(ctx *analyzers.Context) {
		ctx.Embed("devcontainer-metadata", ctx.Declare(fact.Subject{Kind: fact.KindContainer}), doc.NewSource("config", label))
	}), "\n")
	if !strings.Contains(got, `"name":"unprivileged","on":false`) || !strings.Contains(got, `"name":"dev"`) || strings.Contains(got, `"root"`) {
		t.Errorf("got:\n%s", got)
	}
}
