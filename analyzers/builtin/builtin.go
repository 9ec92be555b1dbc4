// Package builtin lists the analyzers that bulkhead ships with.
package builtin

import (
	"slices"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/bwrap"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/cloudinit"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/compose"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/devcontainer"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/dockerfile"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/dockerrun"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/firejail"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/helm"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/imageconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/inspect"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/kubernetes"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/kustomize"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/lima"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/machines"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/ocispec"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/sbx"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/seatbelt"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/systemd"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/terraform"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/dotenv"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/gitdir"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/logins"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/sudoers"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/transcripts"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/firewall"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/ironproxy"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/openshell"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/smokescreen"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/squid"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/tinyproxy"
	"github.com/bulkhead-lint/bulkhead/analyzers/policy"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/command"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/script"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/unread"
	"github.com/bulkhead-lint/bulkhead/analyzers/workflow"
)

// Registry returns every analyzer.
var Registry = sync.OnceValue(func() *analyzers.Registry {
	commands := new(command.Interpreter)
	return analyzers.NewRegistry(formats(commands), programs(), commands).WithLookout(unread.Lookout{})
})

// formats are asked to sniff in this order, which puts those with the most telling markers first.
func formats(commands *command.Interpreter) []analyzers.Format {
	type list = []analyzers.Format
	return slices.Concat(
		list{policy.Format()},
		// Machines.
		list{cloudinit.Format(), terraform.Format()},
		// Runtimes and proxies.
		list{inspect.Format(), ocispec.Format(), kubernetes.Format(kustomize.Generator(), helm.Generator()), openshell.Format(), smokescreen.Format(), ironproxy.Format(), squid.Format()},
		// Sandboxes.
		list{seatbelt.Format(), firejail.Format(), systemd.Format(), lima.Format(), tinyproxy.Format()},
		// Containers.
		devcontainer.Formats(), list{compose.Format(), dockerfile.Format(), dotenv.Format(), imageconfig.Format(), sudoers.Format()},
		// Repositories.
		gitdir.Formats(), list{workflow.Format(agents), workflow.GitLabFormat()},
		// Agents.
		agentFormats(),
		// Homes.
		list{logins.Format(), transcripts.Format()},
		// Scripts.
		script.Formats(commands), list{firewall.Format()},
	)
}

func programs() []analyzers.Program {
	all := append(sbx.Programs(), dockerrun.Program(), dockerrun.Entering(), bwrap.Program(), firejail.Program(), systemd.Program(), lima.Program(), machines.Program(), openshell.Program())
	for _, agent := range agents {
		all = append(all, agent.CommandLines...)
	}
	return all
}
