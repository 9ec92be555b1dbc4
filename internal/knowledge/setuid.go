package knowledge

import (
	"path"
	"slices"
	"strings"
)

// stockSetuid are the programs that Debian 12 and its relatives, Alpine and Fedora
// install setuid in a base image, or with sudo, OpenSSH, D-Bus, FUSE and cron.
var stockSetuid = words(`passwd chage chfn chsh expiry gpasswd newgrp su mount umount sudo sudoedit ping ping6 bbsuid
	unix_chkpwd pam_timestamp_check userhelper newuidmap newgidmap ssh-keysign dbus-daemon-launch-helper fusermount fusermount3 crontab`)

// IsStockSetuid reports whether a distribution installs the file of a root filesystem setuid or setgid.
func IsStockSetuid(name string) bool {
	return isSystemProgram(name) && slices.Contains(stockSetuid, path.Base(name))
}

func isSystemProgram(name string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(name, "usr/"), "/")
	return slices.Contains([]string{"bin", "sbin", "lib", "lib64", "libexec"}, top)
}
