package main

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// mockEngine listens on a socket of its own, and passes on the body of each request that creates a container.
func mockEngine(t *testing.T) (address string, created <-chan map[string]json.RawMessage) {
	t.Helper()
	dir, err := os.MkdirTemp("", "engine") //nolint:usetesting // A socket's path must be short.
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	listener, err := new(net.ListenConfig).Listen(t.Context(), "unix", dir+"/socket")
	must(t, err)
	bodies := make(chan map[string]json.RawMessage, 1)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Api-Version", "1.50")
		w.Header().Set("Ostype", "linux")
		var body map[string]json.RawMessage
		if strings.HasSuffix(r.URL.Path, "/containers/create") && json.NewDecoder(r.Body).Decode(&body) == nil {
			bodies <- body
			_, _ = w.Write([]byte(`{"Id": "made"}`))
		}
	})}}
	server.Start()
	t.Cleanup(server.Close)
	return "unix://" + dir + "/socket", bodies
}

// The engine keeps what the client sends, and `docker inspect` prints it under Config and HostConfig.
func TestWhatDockerSendsGivesTheFindingsOfItsCommandLine(t *testing.T) {
	testtool.Need(t, "docker")
	address, created := mockEngine(t)
	for _, line := range []string{
		"--network name=host", "--network name=HOST", "--network name=none", "--network NONE", "--net=container:other",
		"--network bridge --network none", "--pid container:other", "--pid host --ipc host --userns host --cgroupns host",
		"--privileged", "--privileged --privileged=false", "--read-only=T", "--read-only --read-only=false",
		"--cap-drop all --cap-add cap_sys_admin", "--security-opt no-new-privileges=0", "--security-opt no-new-privileges:true",
		"--security-opt systempaths=unconfined", "--security-opt label=type:container_runtime_t", "--security-opt seccomp=builtin",
		"--mount type=BIND,SRC=/etc,dst=/b,RO", "--mount type=bind,src=/etc,dst=/b,readonly,readonly=0",
		"--mount dst=/b,volume-opt=type=none,volume-opt=o=bind,volume-opt=device=/", "-v /home/dev/.claude:/b:z", "-v /home/dev/.claude:/b:z,ro",
		"--device /dev/sda:r", "--device /dev/sda:/dev/x", "--device-cgroup-rule=b\t*:*\trwm", "--device-cgroup-rule=c\t226:*\trw",
		"-p published=80,target=80", "-p [::1]:80:80", "-p 127.0.0.1::80", "-P", "--add-host a=host-gateway",
		"--memory 0m --cpus 0.0 --pids-limit=-2", "--memory 1g --memory 0", "--cpu-quota 5000", "-u 0:1000", "-itu1000",
	} {
		// A tab stands for a space within a word.
		flags := strings.Split(line, " ")
		for i := range flags {
			flags[i] = strings.ReplaceAll(flags[i], "\t", " ")
		}
		runTool(t, t.TempDir(), "docker", slices.Concat([]string{"--host", address, "create"}, flags, []string{"box"})...)
		config := <-created
		inspected, err := json.Marshal(map[string]any{"Config": config, "HostConfig": config["HostConfig"]})
		must(t, err)
		dir := t.TempDir()
		writeFile(t, dir+"/inspect.json", inspected)
		sent, _ := audit(t, dir, "scan", "--all-workloads")
		written, _ := audit(t, t.TempDir(), slices.Concat([]string{"launch", "--", "docker", "run"}, flags, []string{"box"})...)
		if got, want := gradesOf(written), gradesOf(sent); !slices.Equal(got, want) || len(want) == 0 {
			t.Errorf("%s\nthe flags give %q\nthe request gives %q", line, got, want)
		}
	}
}

func gradesOf(result finding.Result) (grades []string) {
	for _, each := range result.Findings {
		grades = append(grades, string(each.Rule)+" "+each.Severity.String())
	}
	slices.Sort(grades)
	return grades
}
