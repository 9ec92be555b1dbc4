package dockerrun

import "github.com/bulkhead-lint/bulkhead/internal/argv"

// These join the flags of Docker 28, Podman 4 to 6 and nerdctl 2.
var (
	runFlags = argv.Flags{
		argv.NoValue: `--detach,-d --disable-content-trust --env-host --help --http-proxy --init --insecure-registry --interactive,-i --no-healthcheck
			--no-hostname --no-hosts --oom-kill-disable --passwd --privileged --publish-all,-P --quiet,-q --read-only --read-only-tmpfs
			--replace --rm --rmi --rootfs --sig-proxy --tls-verify --tty,-t --unsetenv-all --use-api-socket`,
		argv.OneValue: `--add-host --annotation --arch --attach,-a --authfile --blkio-weight --blkio-weight-device --cap-add --cap-drop --cert-dir
			--cgroup-conf --cgroup-parent --cgroupns --cgroups --chrootdirs --cidfile --conmon-pidfile --cosign-key --cpu-count --cpu-percent
			--cpu-period --cpu-quota --cpu-rt-period --cpu-rt-runtime --cpu-shares,-c --cpus --cpuset-cpus --cpuset-mems --creds
			--decryption-key --detach-keys --device --device-cgroup-rule --device-read-bps --device-read-iops --device-write-bps
			--device-write-iops --dns --dns-opt --dns-option --dns-search --domainname --entrypoint --env,-e --env-file --env-merge --expose
			--gidmap --gpus --group-add --group-entry --health-cmd --health-interval --health-log-destination --health-max-log-count
			--health-max-log-size --health-on-failure --health-retries --health-start-interval --health-start-period --health-startup-cmd
			--health-startup-interval --health-startup-retries --health-startup-success --health-startup-timeout --health-timeout
			--hostname,-h --hosts-file --hostuser --image-volume --init-binary --init-ctr --init-path --io-maxbandwidth --io-maxiops --ip
			--ip6 --ipc --ipfs-address --isolation --kernel-memory --label,-l --label-file --link --link-local-ip --log-driver --log-opt
			--mac-address --memory,-m --memory-reservation --memory-swap --memory-swappiness --mount --name --net --net-alias --network
			--network-alias --oom-score-adj --os --passwd-entry --personality --pid --pidfile --pids-limit --platform --pod --pod-id-file
			--preserve-fd --preserve-fds --publish,-p --pull --rdt-class --requires --restart --retry --retry-delay --runtime --sdnotify
			--seccomp-policy --secret --security-opt --shm-size --shm-size-systemd --stop-signal --stop-timeout --storage-opt --subgidname
			--subuidname --sysctl --systemd --timeout --tmpfs --tz --uidmap --ulimit --umask --unsetenv --user,-u --userns --uts --variant
			--verify --volume,-v --volume-driver --volumes-from --workdir,-w`,
	}
	globalFlags = argv.Flags{
		argv.NoValue: `--debug,-D --debug-full --experimental --help --insecure-registry --noout --remote,-r --syslog --tls --tlsverify --transient-store
			--version,-v`,
		argv.OneValue: `--address,-a --cdi-spec-dir --cgroup-manager --cni-netconfpath --cni-path --config --conmon --connection --context,-c --data-root
			--events-backend --hooks-dir --host,-H --host-gateway-ip --hosts-dir --identity --imagestore --log-level,-l --module
			--namespace,-n --network-cmd-path --network-config-dir --out --root --runroot --runtime --runtime-flag --snapshotter --ssh
			--storage-driver --storage-opt --tls-ca --tls-cert --tls-details --tls-key --tlscacert --tlscert --tlskey --tmpdir --url --volumepath`,
	}
	// networkFlags are those of "network create" and "network connect".
	networkFlags = argv.Flags{
		argv.NoValue: `--attachable --config-only --disable-dns --ignore --ingress --internal --ipv4 --ipv6`,
		argv.OneValue: `--alias --aux-address --config-from --dns --driver,-d --driver-opt --gateway --gw-priority --interface-name --ip --ip-range --ip6
			--ipam-driver --ipam-opt --label --link --link-local-ip --mac-address --opt,-o --route --scope --subnet`,
	}
	buildFlags = argv.Flags{
		argv.NoValue: `--compress --force-rm --layers --load --no-cache --pull --push --quiet,-q --rm --squash`,
		argv.OneValue: `--add-host --build-arg --build-context --builder --cache-from --cache-to --file,-f --format --iidfile --label --network
			--output,-o --platform --progress --secret --ssh --tag,-t --target`,
	}
)
