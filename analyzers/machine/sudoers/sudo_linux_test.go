package sudoers

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// tryAsEachUser puts a made-up /etc in place, in namespaces of its own, and asks for a root shell without a password.
const tryAsEachUser = `mount --bind "$1" /etc && mount -t tmpfs none /run && mount -t tmpfs none /var || exit 2
for id in 1000 1001; do for shell in /bin/sh /bin/bash; do
	setpriv --reuid $id --regid $id --init-groups sudo -n $shell -c true && exit 0
done; done
exit 1`

func TestSudoGivesARootShellWhereWeSaySo(t *testing.T) {
	testtool.NeedRoot(t)
	testtool.Need(t, "sudo")
	for text, open := range policies {
		etc := filepath.Join(t.TempDir(), "etc")
		for name, content := range map[string]string{
			"sudoers": text + "\n", "sudoers.d/agent": "agent ALL=NOPASSWD:ALL\n", "sudoers.d/old.conf": "node ALL=NOPASSWD:ALL\n",
			"passwd": "root:x:0:0::/:/bin/sh\nnode:x:1000:1000::/:/bin/sh\nagent:x:1001:1001::/:/bin/sh\n", "group": "root:x:0:\nsudo:x:27:node\n",
			"pam.d/other": "auth required pam_deny.so\naccount required pam_permit.so\nsession required pam_permit.so\n",
		} {
			if err := os.MkdirAll(filepath.Dir(filepath.Join(etc, name)), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(etc, name), []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		try := exec.CommandContext(t.Context(), testtool.Need(t, "unshare"), "--mount", "--net", "sh", "-c", tryAsEachUser, "sh", etc)
		try.Dir, try.Env = "/", []string{"PATH=/usr/bin:/bin"}
		output, _ := try.CombinedOutput()
		if status := try.ProcessState.ExitCode(); status > 1 || (status == 0) != (len(open) > 0) {
			t.Errorf("%q: we find lines %v, and sudo ends with %d\n%s", text, open, status, output)
		}
	}
}
