package fence

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/srt"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var (
	filled       = form.ListOf(form.Filled)
	settingsForm = form.Object(form.Fields{
		"extends": form.String, "allowPty forceNewSession": form.Bool,
		"network": form.Object(form.Fields{
			"allowedDomains deniedDomains": form.ListOf(form.Text("a domain such as `example.com` or `*.example.com`, without a port", func(text string) bool {
				return text == "*" || srt.IsDomain(text)
			})),
			"allowAllUnixSockets allowLocalBinding allowLocalOutbound": form.Bool,

			"allowUnixSockets": form.Strings, "allowLocalOutboundPorts": form.ListOf(form.Port), "httpProxyPort socksProxyPort": form.Whole(0, math.MaxInt),
			"upstreamProxy": form.Text("an `http://` URL", func(text string) bool { return text == "" || strings.HasPrefix(strings.ToLower(text), "http://") }),
			"defaultAction": orEmpty("deny proxy"),
		}),
		"filesystem": form.Object(form.Fields{
			"defaultDenyRead strictDenyRead wslInterop allowGitConfig": form.Bool, "allowRead allowExecute denyRead allowWrite denyWrite": filled,
		}),
		"devices": form.Object(form.Fields{
			"mode":  orEmpty("auto minimal host"),
			"allow": form.ListOf(form.Text("a path below `/dev`", func(text string) bool { return strings.HasPrefix(path.Clean(text), "/dev/") })),
		}),
		"macos": form.Object(form.Fields{"mach": form.Object(form.Fields{"lookup register": form.ListOf(srt.MachService)})}),
		"command": form.Object(form.Fields{
			"deny allow": filled, "useDefaults": form.Bool, "acceptSharedBinaryCannotRuntimeDeny": form.Strings, "runtimeExecPolicy": orEmpty("path argv"),
		}),
		"ssh": form.Object(form.Fields{"allowedHosts deniedHosts allowedCommands deniedCommands": filled, "allowAllCommands inheritDeny": form.Bool}),
	})
	protective = agentconfig.Keys("network.deniedDomains filesystem.denyRead filesystem.denyWrite filesystem.defaultDenyRead filesystem.strictDenyRead command.deny")
)

func orEmpty(words string) form.Form {
	return form.Either(form.OneOf(words), form.Text("nothing", func(text string) bool { return text == "" }))
}

// decoded returns the settings as Go's decoder sees them: keys match in any letter case, and a null sets nothing.
// Members are reversed, so that the last of two spellings is the one that is found.
func decoded(node *doc.Node, expected form.Form) *doc.Node {
	if !node.Is(doc.Map) {
		return node
	}
	copied := *node
	copied.Children = nil
	for _, member := range slices.Backward(node.Members()) {
		name, field := expected.Field(member.Key)
		if member.Present() {
			named := *decoded(member, field)
			named.Key = name
			copied.Children = append(copied.Children, &named)
		}
	}
	return &copied
}

func (s *settings) validate(root *doc.Node) {
	for _, misfit := range settingsForm.Check(root) {
		s.Subject.Add(misfit.Refusal(title))
	}
	if action := root.Get("network", "defaultAction"); action.Text() == "proxy" && root.Get("network", "upstreamProxy") == nil {
		s.Rejected(action.Origin().WithFix(remedy.AddOrRemoveThis.With("upstreamProxy")), flaw.RefusedAlone.With(title, action.Key, "upstreamProxy"))
	}
	s.NearMisses(root, protective)
}
