package export_test

import (
	"archive/tar"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compose-spec/compose-go/v2/loader"
	"github.com/compose-spec/compose-go/v2/types"

	"github.com/bulkhead-lint/bulkhead/app/export"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// guestPolicy has a name and a mount that every target must quote.
const guestPolicy = `bulkhead: v1
name: "My guest\rexit 1"
sandbox:
  image: localhost/guest:1
  user: 10001
  rootfs: read-only
  capabilities: []
  noNewPrivileges: true
  mounts:
    - {role: checkout, source: ./checkout, target: /workspace, access: write}
    - {role: cache, source: "./it's a; cache", target: "/a $cache", access: read}
    - {role: scratch, target: /scratch, access: write}
  env: [RUN_ID]
egress: {default: deny}
`

// probe prints what a guest finds itself able to do.
const probe = `id -u; pwd; echo "$RUN_ID/$OTHER"; cat '/a $cache/file'
for dir in / /workspace '/a $cache' /scratch; do touch "$dir/new" 2>/dev/null && echo "writes $dir"; done
grep -E '^(CapEff|NoNewPrivs)' /proc/self/status | tr -d '\t'
echo "routes $(tail -n +2 /proc/net/route | wc -l)"`

const confined = `10001
/workspace
7/
cached
writes /workspace
writes /scratch
CapEff:0000000000000000
NoNewPrivs:1
routes 0
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectConfined runs an exported launcher in a made-up checkout, with programs from bin first.
func expectConfined(t *testing.T, target export.Target, bin string) {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"checkout", "it's a; cache"} {
		must(t, os.Mkdir(filepath.Join(dir, name), 0o700))
		must(t, os.Chmod(filepath.Join(dir, name), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name, "file"), []byte("cached\n"), 0o644))
	}
	launcher := exec.CommandContext(t.Context(), "/bin/sh", "-c", exported(t, guestPolicy, target, export.Options{}).Text, "launcher", "sh", "-c", probe)
	var stderr bytes.Buffer
	launcher.Dir, launcher.Stderr = dir, &stderr
	launcher.Env = []string{"PATH=" + bin + ":/usr/sbin:/usr/bin:/sbin:/bin", "HOME=" + dir, "RUN_ID=7", "OTHER=leaked"}
	if output, err := launcher.Output(); err != nil || string(output) != confined {
		t.Errorf("got %v\n%s%s\nwant\n%s", err, output, &stderr, confined)
	}
}

func TestBubblewrapStartsTheGuest(t *testing.T) {
	bwrap := testtool.Need(t, "bwrap")
	testtool.NeedRoot(t)
	expectConfined(t, "bwrap", filepath.Dir(bwrap))
}

func TestPodmanStartsTheGuest(t *testing.T) {
	podman, runc := testtool.Need(t, "podman"), testtool.Need(t, "runc")
	image := busyboxImage(t)
	testtool.NeedRoot(t)
	state, err := os.MkdirTemp("", "podman") //nolint:usetesting // Podman refuses a run root as long as t.TempDir's
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(state)) })
	engine := []string{podman, "--root", state + "/root", "--runroot", state + "/run", "--tmpdir", state + "/tmp", "--storage-driver", "vfs", "--runtime", runc}
	load := exec.CommandContext(t.Context(), podman, append(slices.Clone(engine[1:]), "import", "-", "localhost/guest:1")...)
	load.Stdin = image
	if output, err := load.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	// Podman's own limits are higher than some test machines allow.
	shim := "#!/bin/sh\nshift\nexec " + strings.Join(engine, " ") + ` run --pull never --ulimit nofile=1024:1024 --ulimit nproc=1024:1024 "$@"`
	must(t, os.WriteFile(filepath.Join(state, "docker"), []byte(shim), 0o755))
	expectConfined(t, "docker", state)
}

func busyboxImage(t *testing.T) *bytes.Buffer {
	t.Helper()
	program, err := os.ReadFile(testtool.Need(t, "busybox"))
	must(t, err)
	var image bytes.Buffer
	archive := tar.NewWriter(&image)
	must(t, archive.WriteHeader(&tar.Header{Name: "bin/", Typeflag: tar.TypeDir, Mode: 0o755}))
	must(t, archive.WriteHeader(&tar.Header{Name: "bin/busybox", Mode: 0o755, Size: int64(len(program))}))
	_, err = archive.Write(program)
	must(t, err)
	for applet := range strings.FieldsSeq("sh id cat touch grep tr tail wc") {
		must(t, archive.WriteHeader(&tar.Header{Name: "bin/" + applet, Typeflag: tar.TypeSymlink, Linkname: "busybox"}))
	}
	must(t, archive.Close())
	return &image
}

func TestComposeLoadsTheFile(t *testing.T) {
	project, err := loader.LoadWithContext(t.Context(), types.ConfigDetails{
		WorkingDir: "/repo", Environment: types.Mapping{"RUN_ID": "7", "cache": "interpolated"},
		ConfigFiles: []types.ConfigFile{{Filename: "compose.yaml", Content: []byte(exported(t, guestPolicy, "compose", export.Options{}).Text)}},
	}, func(options *loader.Options) { options.SetProjectName("test", true) })
	must(t, err)
	guest := project.Services["my-guest-exit-1"]
	if guest.User != "10001" || !guest.ReadOnly || guest.NetworkMode != "none" || !slices.Equal(guest.CapDrop, []string{"ALL"}) || *guest.Environment["RUN_ID"] != "7" {
		t.Errorf("got %+v", guest)
	}
	if cache := guest.Volumes[1]; cache.Source != "/repo/it's a; cache" || cache.Target != "/a $cache" || !cache.ReadOnly {
		t.Errorf("got %+v", cache)
	}
}
