package srt

import (
	"math"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const (
	wantsDomain = "a domain such as `example.com` or `*.example.com`"
	wantsRule   = "a domain with an optional path"
)

var (
	domain     = form.Text(wantsDomain, func(text string) bool { return isIPv6(text) || IsDomain(text) })
	domains    = form.ListOf(domain)
	filled     = form.ListOf(form.Filled)
	variable   = form.Matching("the name of a variable", `^[A-Za-z_]\w*$`)
	guid       = form.Matching("a GUID", `^(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$`)
	address    = form.Text("a URL", func(text string) bool { parsed, err := url.Parse(text); return err == nil && parsed.Scheme != "" })
	starredTip = regexp.MustCompile(`^[\w.-]*\*[\w.*-]*(:[1-9]\d{0,4})?$`)

	granted    = form.Text(wantsRule, func(text string) bool { return isAllowedEntry(hostOfRule(text)) })
	restricted = form.Text(wantsRule, func(text string) bool {
		return isDeniedEntry(hostOfRule(text)) || starredTip.MatchString(hostOfRule(text))
	})
	credential = form.Fields{
		"mode!": form.OneOf("deny mask"), "onExtractNoMatch": form.OneOf("warn deny error"), "decode": form.OneOf("jwt"),
		"extract": form.Matching("a regular expression with a group", `(^|[^\\])\(([^?]|\?<\w)`), "maskClaims": atLeastOne(form.Filled), "injectHosts": domains,
	}
)

var networkForm = form.Object(form.Fields{
	"default":         form.OneOf("deny"),
	"allowedDomains!": form.ListOf(form.Text(wantsDomain, isAllowedEntry)),
	"deniedDomains!":  form.ListOf(form.Text(wantsDomain, isDeniedEntry)),
	"allowRead allowWrite": form.ListOf(form.Either(granted,
		form.Object(form.Fields{"path!": oneOrMore(granted), "when": form.Any}).Closed())),
	"askRead askWrite denyRead denyWrite": form.ListOf(form.Either(restricted, form.Object(form.Fields{
		"path!": oneOrMore(restricted), "when": form.Any, "reason": form.Filled, "yesLasts": form.OneOf("request session"),
		"unless": form.ListOf(form.Either(granted, form.Object(form.Fields{"path": oneOrMore(granted), "when": form.Any}).Closed())),
	}).Closed())),
	"strictAllowlist allowAllUnixSockets allowLocalBinding allowPlaintextHeaderSet refuseOpaqueTunnels requireHostMatch": form.Bool,

	"deniedDomainReasons":          form.MapOf(form.Filled),
	"deniedResolvedAddresses":      form.ListOf(form.Text("an address or a range", isRange)),
	"allowUnixSockets":             form.Strings,
	"allowLocalPorts":              form.ListOf(form.Port),
	"allowMachLookup":              form.ListOf(MachService),
	"httpProxyPort socksProxyPort": form.Port,
	"stripResponseHeaders":         filled,
	"ambiguousRequestTarget":       form.OneOf("refuse asSpelled normalize"),
	"ruleCallbacks":                form.Either(form.Mapping, form.ListOf(form.Any)),
	"filterRequest":                form.Text("a function, which no file can hold", func(string) bool { return false }),
	"mitmProxy":                    form.Object(form.Fields{"socketPath!": form.Filled, "domains!": atLeastOne(domain)}),
	"parentProxy":                  form.Object(form.Fields{"http https": address, "noProxy": form.String}),
	"tlsTerminate": form.Object(form.Fields{
		"caCertPath caKeyPath": form.Filled, "excludeDomains": domains, "extraCaCertPaths": filled,
		"maxTunnels": form.Whole(1, 65536), "handshakeTimeoutMs": form.Whole(100, 600000),
	}),
})

// MachService is the name of a macOS service, or the start of one.
var MachService = form.Matching("a name with `*` only at its end", `^[^*]*\*?$`)

var (
	literalPath  = form.Object(form.Fields{"path!": form.Filled, "literal!": form.Bool.Where("`true`", (*doc.Node).True)}).Closed()
	settingsForm = form.Object(form.Fields{
		"default":  form.OneOf("deny allow"),
		"network!": networkForm,
		"filesystem!": form.Object(form.Fields{
			"default": form.OneOf("deny allow"), "disabled allowGitConfig": form.Bool,
			"denyRead! allowRead allowWrite! denyWrite!": form.ListOf(form.Either(form.Filled, literalPath)),
		}),
		"credentials": form.Object(form.Fields{
			"files":                form.ListOf(form.Object(credential, form.Fields{"path!": form.Filled, "maskDuplicates": form.Bool})),
			"envVars":              form.ListOf(form.Object(credential, form.Fields{"name!": variable})),
			"allowPlaintextInject": form.Bool,
			"awsPairs":             form.ListOf(form.Object(form.Fields{"accessKeyIdVar! secretAccessKeyVar! sessionTokenVar": variable}).Closed()),
			"sigv4":                form.Object(form.Fields{"streaming presigned sigv4a": form.OneOf("deny passthrough")}).Closed(),
		}).Closed(),
		"enableWeakerNestedSandbox allowNestedUserNamespaces enableWeakerNetworkIsolation allowAppleEvents allowPty": form.Bool,

		"bwrapPath socatPath javaAgentJarPath": form.Text("an absolute path", func(text string) bool { return path.IsAbs(text) || strings.Index(text, ":") == 1 }),
		"ignoreViolations":                     form.MapOf(form.Strings),
		"mandatoryDenySearchDepth":             form.Whole(1, 10),
		"ripgrep":                              form.Object(form.Fields{"command! argv0": form.String, "args": form.Strings}),
		"seccomp":                              form.Object(form.Fields{"applyPath argv0": form.String}),
		"git":                                  form.Object(form.Fields{"safeDirectories": form.Strings}),
		"windows": form.Object(form.Fields{
			"backend": form.OneOf("mxc srt-win"), "sandboxUser": form.Matching("a name of up to 20 characters", `^.{1,20}$`), "sublayerGuid wfpSublayerGuid": guid,
			"proxyPortRange": form.ListOf(form.Whole(1, math.MaxUint16)).Where("two ports, at most 64 apart", isPortRange),
			"srtWin":         form.Object(form.Fields{"path!": form.Filled}),
		}),
	})
)

func atLeastOne(item form.Form) form.Form {
	return form.ListOf(item).Where("at least one entry", func(list *doc.Node) bool { return len(list.Items()) > 0 })
}

func oneOrMore(item form.Form) form.Form { return form.Either(item, atLeastOne(item)) }

func isPortRange(list *doc.Node) bool {
	if len(list.Items()) != 2 {
		return false
	}
	low, _ := list.Items()[0].Int()
	high, _ := list.Items()[1].Int()
	return low <= high && high-low <= 64
}

// validate reports each reason for which the program refuses to start.
func validate(layer agentconfig.Layer, root *doc.Node, isSniffed bool) {
	for _, misfit := range settingsForm.Check(root) {
		problem, text := misfit.Refusal(title), misfit.Found.Text()
		switch {
		case misfit.Fault == form.WrongType:
			problem.Reason = flaw.WrongTypeForSandboxRuntime.With(misfit.Key, misfit.Wants, string(misfit.Found.Kind))
		case misfit.Key == "network.allowedDomains" && strings.HasPrefix(text, "*") && strings.Count(text, ".") < 2:
			problem.Reason, problem.Fix = flaw.DomainTooWide.With(text), remedy.NameEachDomain
		}
		// A file under another name may be a part from which the settings are made.
		problem.Peripheral = isSniffed && misfit.Fault == form.MissingKey
		layer.Subject.Add(problem)
	}
	checker := combinations{Layer: layer, root: root}
	checker.checkSettings()
	checker.checkCredentials()
}

// combinations checks what only several keys together show.
type combinations struct {
	agentconfig.Layer
	root *doc.Node
}

// needs refuses a value that is there without what it needs.
func (c combinations) needs(value *doc.Node, isMet bool, needed string) {
	if value.Present() && !isMet {
		c.Rejected(value.Origin().WithFix(remedy.AddOrRemoveThis.With(needed)), flaw.RefusedAlone.With(title, value.Key, needed))
	}
}

func (c combinations) checkSettings() {
	tls, open := c.root.Get("network", "tlsTerminate"), c.root.Get("default")
	c.needs(open, open.Text() != "allow" || c.root.Get("network", "default").Present(), `"network": {"default": "deny"}`)
	c.needs(tls.Get("caCertPath"), tls.Get("caKeyPath").Present(), "caKeyPath")
	c.needs(tls.Get("caKeyPath"), tls.Get("caCertPath").Present(), "caCertPath")
	files := c.root.Get("filesystem")
	if files.Get("disabled").True() {
		return
	}
	for _, denied := range slices.Concat(files.Get("denyRead").Items(), files.Get("denyWrite").Items(), c.root.Get("credentials", "files").Items()) {
		if denied.Get("mode").Text() == "deny" {
			denied = denied.Get("path")
		}
		if text := denied.Text(); has.AnyPrefix(text, "/", "~") && strings.HasSuffix(text, "/") && strings.ContainsAny(text, "*?[]") {
			c.refuseSlash(denied)
		}
	}
}

func (c combinations) refuseSlash(written *doc.Node) {
	c.Rejected(written.Origin().WithFix(remedy.Write.With(strings.TrimRight(written.Text(), "/"))), flaw.RefusedFinalSlash.With(title, written.Text()))
}

func (c combinations) checkCredentials() {
	credentials, tls := c.root.Get("credentials"), c.root.Get("network", "tlsTerminate")
	allowed, unseen := hostsOf(c.root.Get("network", "allowedDomains").Texts()), hostsOf(tls.Get("excludeDomains").Texts())
	wholeMasks := map[string]bool{}
	for _, entry := range slices.Concat(credentials.Get("envVars").Items(), credentials.Get("files").Items()) {
		receivers, isMasked := entry.Get("injectHosts"), entry.Get("mode").Text() == "mask"
		c.needs(entry.Get("maskClaims"), entry.Get("decode").Present(), `"decode": "jwt"`)
		isUseless := func(host string) bool { return !allowed.take(host) || isMasked && unseen.take(host) }
		if slices.ContainsFunc(receivers.Texts(), isUseless) || isMasked && receivers.Is(doc.List) && len(receivers.Items()) == 0 {
			c.Rejected(receivers.Origin().WithFix(remedy.ListReceivingHosts.With("injectHosts")), flaw.RefusedReceivers)
		}
		if !isMasked {
			continue
		}
		c.needs(entry.Get("mode"), tls.Present() || credentials.Get("allowPlaintextInject").True(), `"network": {"tlsTerminate": {}}`)
		if strings.HasSuffix(entry.Get("path").Text(), "/") {
			c.refuseSlash(entry.Get("path"))
		}
		wholeMasks[entry.Get("name").Text()] = entry.Get("extract") == nil && entry.Get("decode") == nil
	}
	for _, pair := range credentials.Get("awsPairs").Items() {
		for _, name := range pair.Members() {
			c.needs(name, wholeMasks[name.Text()], `{"name": "`+name.Text()+`", "mode": "mask"}`)
			delete(wholeMasks, name.Text())
		}
	}
}
