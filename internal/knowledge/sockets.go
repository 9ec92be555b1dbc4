package knowledge

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// SocketClass is what a socket gives to whoever connects.
type SocketClass string

// The classes.
const (
	EngineSocket     SocketClass = "engine"     // starts containers or machines, and so owns the host
	DesktopSocket    SocketClass = "desktop"    // runs commands or reads input in the user's session
	CredentialSocket SocketClass = "credential" // signs or logs in with the user's keys
)

// Socket is a well-known Unix socket, or a directory that holds one.
type Socket struct {
	Class SocketClass
	// What is a noun phrase.
	What string
	// IsNarrow marks one whose server keeps its clients apart, and runs nothing for them.
	IsNarrow bool
	// names are globs for any run of a path's segments; dirs are globs for a whole path; hints occur in a variable's name.
	names, dirs, hints []string
}

var sockets = []Socket{
	{
		Class: CredentialSocket, What: "the ssh-agent socket",
		names: words("ssh-*/agent.* ssh-auth.sock ssh-agent* ssh_auth_sock ssh-auth-sock vscode-ssh-auth-* keyring/ssh gcr/ssh .ssh/agent openssh_agent com.apple.launchd.*/Listeners .1password/agent.sock"),
		hints: words("SSH_AUTH_SOCK SSH_AGENT SSH_SOCK"),
	},
	{Class: CredentialSocket, What: "the gpg-agent socket", names: words("S.gpg-agent* S.keyboxd"), dirs: words("/run/user/*/gnupg"), hints: words("GPG_AGENT GPG_SOCK")},
	{
		Class: CredentialSocket, What: "a git credential helper's socket",
		names: words("vscode-remote-containers-ipc-* vscode-git-*.sock .git-credential-cache git/credential/socket"),
	},
	{Class: CredentialSocket, What: "the desktop keyring's socket", names: words("keyring/control keyring/pkcs11")},
	{
		Class: EngineSocket, What: "the Docker socket", names: words("docker.sock docker.raw.sock docker-host.sock docker_engine dockershim.sock"),
		dirs: words("/run/docker ~/.docker/run ~/.colima ~/.orbstack/run"), hints: words("DOCKER_SOCK"),
	},
	{Class: EngineSocket, What: "the Docker engine's plain TCP port", names: words("tcp:2375")},
	{Class: EngineSocket, What: "the Podman socket", names: words("podman.sock"), dirs: words("/run/podman /run/user/*/podman"), hints: words("PODMAN_SOCK")},
	{
		Class: EngineSocket, What: "the container runtime's socket", names: words("containerd.sock* containerd-shim* crio.sock cri-dockerd.sock buildkitd.sock"),
		dirs: words("/run/containerd /run/crio /run/k3s /run/k3s/containerd /run/buildkit"),
	},
	{Class: EngineSocket, What: "the kubelet's socket", names: words("kubelet.sock"), dirs: words("/var/lib/kubelet /var/lib/kubelet/device-plugins")},
	{Class: EngineSocket, What: "a machine manager's socket", names: words("libvirt-sock lxd/unix.socket incus/unix.socket"), dirs: words("/run/libvirt")},
	{Class: EngineSocket, What: "the host's runtime directory, with its engine sockets", dirs: words("/run")},
	{Class: DesktopSocket, What: "the user's runtime directory, with its session sockets", dirs: words("/run/user /run/user/*")},
	{Class: DesktopSocket, What: "the D-Bus socket", names: words("system_bus_socket tmp/dbus-* systemd/private"), dirs: words("/run/dbus /run/user/*/bus"), hints: words("DBUS_")},
	{Class: EngineSocket, What: "the system manager's socket", dirs: words("/run/systemd")},
	{Class: DesktopSocket, What: "WSL's socket for starting Windows programs", names: words("WSL/*_interop"), dirs: words("/run/WSL"), hints: words("WSL_INTEROP")},
	{Class: DesktopSocket, What: "the X11 socket", names: words(".X11-unix"), hints: words("X11_SOCK XSOCK")},
	{Class: DesktopSocket, What: "the Wayland socket", IsNarrow: true, names: words("wayland-[0-9]"), hints: words("WAYLAND_DISPLAY")},
	{Class: DesktopSocket, What: "a tmux or screen socket", names: words("tmux-[0-9$]*"), dirs: words("/run/screen /run/screen/*/* /run/tmux"), hints: words("TMUX")},
	{Class: DesktopSocket, What: "an editor's socket", names: words("vscode-ipc-*.sock vscode-*-main.sock nvim.*.0 emacs/server"), hints: words("VSCODE_IPC")},
}

// SocketAt returns the socket that a host path is, or holds.
func SocketAt(p fact.Path) (Socket, bool) {
	name := strings.TrimPrefix(strings.TrimPrefix(string(p), "@"), "unix://")
	name = strings.Replace(name, "${XDG_RUNTIME_DIR}", "/run/user/uid", 1)
	if p.IsVolume() || name == "" {
		return Socket{}, false
	}
	if fact.Path(name).Within("/var/run") {
		name = strings.TrimPrefix(name, "/var")
	}
	_, unknown, _ := strings.Cut(strings.TrimPrefix(name, string(fact.Checkout)), "$")
	unknown, _, _ = strings.Cut(strings.ToUpper(unknown), "/")
	i := slices.IndexFunc(sockets, func(socket Socket) bool {
		return matchesAny(socket.dirs, name) ||
			!p.Within(fact.Checkout) && holdsAny(fact.Path(name), socket.names) || has.Any(unknown, socket.hints...)
	})
	if i < 0 {
		return Socket{}, false
	}
	return sockets[i], true
}
