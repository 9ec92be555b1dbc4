package gitdir

import (
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

func TestStockCommands(t *testing.T) {
	for command, want := range map[string]bool{
		"delta --color-only":                     true,
		"/opt/homebrew/bin/nvim -d $LOCAL":       true,
		"git-credential-store --file ~/.git-pw":  true,
		`"C:/Program Files/Git/bin/gpg.exe"`:     true,
		"less -RS":                               true,
		"sops -d":                                true,
		"sops exec-env a.yaml ./x":               false,
		"vim -S":                                 false,
		"emacs --load=x.el":                      false,
		"./less":                                 false,
		"/tmp/less":                              false,
		"/usr/../tmp/less":                       false,
		"less $(./x)":                            false,
		"cat > ~/.profile":                       false,
		"LD_PRELOAD=./x.so less":                 false,
		"vim -c '!./x'":                          false,
		"ssh -F ./config":                        false,
		"git-credential-../../x":                 false,
		"git-lfs clean -- %f; ./x":               false,
		"python3 -c 'import x' -m nbstripout":    false,
		"gh auth git-credential | tee /tmp/copy": false,
	} {
		if got := isStockCommand(command); got != want {
			t.Errorf("isStockCommand(%q) = %v", command, got)
		}
	}
}

func TestHookThatPreCommitInstalls(t *testing.T) {
	dir := t.TempDir()
	for _, line := range [][]string{{testtool.Need(t, "git"), "init"}, {testtool.Need(t, "pre-commit"), "install"}} {
		command := exec.Command(line[0], line[1:]...)
		command.Dir, command.Env = dir, []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", line, err, output)
		}
	}
	hook, err := os.ReadFile(filepath.Join(dir, ".git", "hooks", "pre-commit"))
	if tool, isStock := installerOf(string(hook)); err != nil || !isStock || tool != "pre-commit" {
		t.Errorf("got %q, %v, %v for\n%s", tool, isStock, err, hook)
	}
}

func TestJobToken(t *testing.T) {
	for login, want := range map[string]bool{"x-access-token:ghs_": true, "x-access-token:ghp_": false, "ada:": false} {
		if got := isJobToken("basic " + base64.StdEncoding.EncodeToString([]byte(login+"0123"))); got != want {
			t.Errorf("isJobToken(%q) = %v", login, got)
		}
	}
}

func TestInstallerOf(t *testing.T) {
	for hook, want := range map[string]string{
		`call_lefthook() { "$dir/node_modules/lefthook-${os}/bin/lefthook" "$@" || pnpm lefthook "$@"; }; call_lefthook run x`: "lefthook",
		`call_lefthook() { ./x; }; call_lefthook run x`: "",
		`LEFTHOOK_BIN=./x; "$LEFTHOOK_BIN" "$@"`:        "",
		`. "$(dirname -- "$0")/_/husky.sh"`:             "husky",
		`echo "$(./x)"; git lfs pre-push "$@"`:          "",
		`for PREK in ./x; do "$PREK" hook-impl; done`:   "",
		`: ${PREK:=./x}; "$PREK" hook-impl`:             "",
		`hash -p ./x git; git lfs pre-push "$@"`:        "",
		"#!./x\ngit lfs pre-push":                       "",
	} {
		if tool, isStock := installerOf(hook); isStock != (want != "") || isStock && tool != want {
			t.Errorf("installerOf(%q) = %q, %v", hook, tool, isStock)
		}
	}
}
