package dockerrun

import (
	"slices"
	"strings"
	"sync"
)

// A grammar says which of a command's flags take a value.
type grammar struct {
	// short gives the long name of each one-letter flag.
	short            map[byte]string
	switches, valued []string
}

func (g grammar) knows(name string) bool {
	return slices.Contains(g.switches, name) || slices.Contains(g.valued, name)
}

// The grammars join the flags of Docker 28, Podman 5 and nerdctl 2.
var (
	runGrammar = sync.OnceValue(func() grammar {
		return grammar{
			short: map[byte]string{
				'a': "attach", 'c': "cpu-shares", 'd': "detach", 'e': "env", 'h': "hostname", 'i': "interactive", 'l': "label",
				'm': "memory", 'p': "publish", 'P': "publish-all", 'q': "quiet", 't': "tty", 'u': "user", 'v': "volume", 'w': "workdir",
			},
			switches: strings.Fields(`detach disable-content-trust env-host help http-proxy init insecure-registry interactive
				no-healthcheck no-hostname no-hosts oom-kill-disable passwd privileged publish-all quiet read-only read-only-tmpfs
				replace rm rmi rootfs sig-proxy tls-verify tty unsetenv-all use-api-socket`),
			valued: strings.Fields(`add-host annotation arch attach authfile blkio-weight blkio-weight-device cap-add cap-drop
				cert-dir cgroup-conf cgroup-parent cgroupns cgroups chrootdirs cidfile conmon-pidfile cosign-key cpu-count cpu-percent
				cpu-period cpu-quota cpu-rt-period cpu-rt-runtime cpu-shares cpus cpuset-cpus cpuset-mems creds decryption-key
				detach-keys device device-cgroup-rule device-read-bps device-read-iops device-write-bps device-write-iops dns dns-opt
				dns-option dns-search domainname entrypoint env env-file env-merge expose gidmap gpus group-add group-entry health-cmd
				health-interval health-log-destination health-max-log-count health-max-log-size health-on-failure health-retries
				health-start-interval health-start-period health-startup-cmd health-startup-interval health-startup-retries
				health-startup-success health-startup-timeout health-timeout hostname hosts-file hostuser image-volume init-binary
				init-ctr init-path io-maxbandwidth io-maxiops ip ip6 ipc ipfs-address isolation kernel-memory label label-file link
				link-local-ip log-driver log-opt mac-address memory memory-reservation memory-swap memory-swappiness mount name net
				net-alias network network-alias oom-score-adj os passwd-entry personality pid pidfile pids-limit platform pod
				pod-id-file preserve-fd preserve-fds publish pull rdt-class requires restart retry retry-delay runtime sdnotify
				seccomp-policy secret security-opt shm-size shm-size-systemd stop-signal stop-timeout storage-opt subgidname
				subuidname sysctl systemd timeout tmpfs tz uidmap ulimit umask unsetenv user userns uts variant verify volume
				volume-driver volumes-from workdir`),
		}
	})
	globalGrammar = sync.OnceValue(func() grammar {
		return grammar{
			short:    map[byte]string{'c': "context", 'D': "debug", 'H': "host", 'l': "log-level", 'n': "namespace", 'a': "address", 'r': "remote"},
			switches: strings.Fields("debug debug-full experimental insecure-registry noout remote syslog tls tlsverify transient-store"),
			valued: strings.Fields(`address cdi-spec-dir cgroup-manager cni-netconfpath cni-path config conmon connection context
				data-root events-backend hooks-dir host host-gateway-ip hosts-dir identity imagestore log-level module namespace
				network-cmd-path network-config-dir out root runroot runtime runtime-flag snapshotter ssh storage-driver storage-opt
				tlscacert tlscert tlskey tmpdir url volumepath`),
		}
	})
	buildGrammar = sync.OnceValue(func() grammar {
		return grammar{
			short:    map[byte]string{'f': "file", 't': "tag", 'o': "output", 'q': "quiet"},
			switches: strings.Fields("compress force-rm layers load no-cache pull push quiet rm squash"),
			valued: strings.Fields(`add-host build-arg build-context builder cache-from cache-to file format iidfile label network
				output platform progress secret ssh tag target`),
		}
	})
)
