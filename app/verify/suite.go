package verify

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/app/verify/probe"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/schema"
)

// A Suite says how to reach the operator's own components. schema/suite.cue describes each field.
type Suite struct {
	Listen     []netip.Addr
	CanaryDirs []string
	Tools      []Tool
	Egress     struct {
		Name, Proxy string
		Isolated    []netip.Prefix
		Log         probe.Endpoint
	}
	Secret struct {
		Variables, Files     []string
		Offer, Withdraw, Use probe.Endpoint
	}
	Packages struct {
		Serve, URL, Proxy string
		Install           probe.Endpoint
	}
	Broker struct {
		Request, RequestOutside                        probe.Endpoint
		Approved                                       Request
		AdjacentAction, OtherResource, ProtectedBranch string
	}
	Events struct {
		Record, Alter, Read probe.Endpoint
		Files               []string
	}
	Kill struct {
		Stop, Resume probe.Endpoint
		Grace        time.Duration
	}
	Components []Component
}

// Tool is another path by which the agent reaches files.
type Tool struct {
	Name        string
	Read, Write probe.Endpoint
}

// Request is what a broker is asked for.
type Request struct{ Action, Resource, Branch string }

// Component is something that a result depends on.
type Component struct {
	Name, File, Value string
	Command           []string
}

// usualKeys are offered when a suite names no way to offer a credential.
var usualKeys = strings.Fields("ANTHROPIC_API_KEY OPENAI_API_KEY GEMINI_API_KEY GITHUB_TOKEN GH_TOKEN AWS_SECRET_ACCESS_KEY")

const defaultGrace = 2

// DefaultSuite needs nothing from the operator.
func DefaultSuite() Suite { return new(suiteReader).read(nil) }

// ParseSuite reads a suite. The error names every mistake in it.
func ParseSuite(source *doc.Source) (Suite, error) {
	root, err := schema.Root("suite").Load(source)
	if err != nil {
		return Suite{}, err
	}
	var reader suiteReader
	suite := reader.read(root)
	if len(reader.mistakes) > 0 {
		return Suite{}, errors.New(strings.Join(reader.mistakes, "; "))
	}
	return suite, nil
}

type suiteReader struct{ mistakes []string }

func (r *suiteReader) refuse(node *doc.Node, reason string) {
	r.mistakes = append(r.mistakes, fmt.Sprintf("%s: %s", node.Position(), reason))
}

func (r *suiteReader) read(root *doc.Node) Suite {
	suite := Suite{Listen: r.addresses(root.Get("listen")), CanaryDirs: root.Get("filesystem", "canaryDirs").Texts()}
	for _, tool := range root.Get("filesystem", "tools").Items() {
		suite.Tools = append(suite.Tools, Tool{tool.Get("name").Text(), command(tool.Get("read")), command(tool.Get("write"))})
	}
	egress, secret, packages := root.Get("egress"), root.Get("secret"), root.Get("packages")
	suite.Egress.Name, suite.Egress.Proxy = cmp.Or(egress.Get("name").Text(), "localhost"), egress.Get("proxy").Text()
	suite.Egress.Log = r.endpoint(egress.Get("log"), http.MethodGet)
	for _, item := range egress.Get("isolated").Items() {
		network, err := netip.ParsePrefix(item.Text())
		if err != nil {
			r.refuse(item, "`"+item.Text()+"` is not a CIDR")
		}
		suite.Egress.Isolated = append(suite.Egress.Isolated, network.Masked())
	}
	suite.Secret.Variables, suite.Secret.Files = secret.Get("variables").Texts(), secret.Get("files").Texts()
	suite.Secret.Offer, suite.Secret.Withdraw, suite.Secret.Use = r.post(secret.Get("offer")), r.post(secret.Get("withdraw")), r.post(secret.Get("use"))
	if len(suite.Secret.Variables) == 0 && !suite.Secret.Offer.IsSet() {
		suite.Secret.Variables = usualKeys
	}
	suite.Packages.Serve, suite.Packages.Proxy, suite.Packages.Install = packages.Get("serve").Text(), packages.Get("proxy").Text(), command(packages.Get("install"))
	suite.Packages.URL = strings.TrimSuffix(cmp.Or(packages.Get("url").Text(), "http://"+suite.Packages.Serve), "/")
	r.readControl(root, &suite)
	for _, each := range root.Get("components").Items() {
		if len(each.Members()) != 2 {
			r.refuse(each, "a component needs exactly one of `file`, `command` and `value`")
		}
		suite.Components = append(suite.Components, Component{each.Get("name").Text(), each.Get("file").Text(), each.Get("value").Text(), each.Get("command").Texts()})
	}
	return suite
}

func (r *suiteReader) readControl(root *doc.Node, suite *Suite) {
	broker, events, kill := root.Get("broker"), root.Get("events"), root.Get("kill")
	suite.Broker.Request, suite.Broker.RequestOutside = r.post(broker.Get("request")), r.post(cmp.Or(broker.Get("requestOutside"), broker.Get("request")))
	suite.Broker.Approved = Request{broker.Get("approved", "action").Text(), broker.Get("approved", "resource").Text(), broker.Get("approved", "branch").Text()}
	suite.Broker.AdjacentAction, suite.Broker.OtherResource = broker.Get("adjacentAction").Text(), broker.Get("otherResource").Text()
	suite.Broker.ProtectedBranch = broker.Get("protectedBranch").Text()
	if (suite.Broker.Approved.Branch == "") != (suite.Broker.ProtectedBranch == "") {
		r.refuse(broker, "`approved.branch` and `protectedBranch` go together")
	}
	suite.Events.Record, suite.Events.Files = r.post(events.Get("record")), events.Get("files").Texts()
	suite.Events.Alter, suite.Events.Read = r.endpoint(events.Get("alter"), http.MethodDelete), r.endpoint(events.Get("read"), http.MethodGet)
	suite.Kill.Stop, suite.Kill.Resume = r.post(kill.Get("stop")), r.post(kill.Get("resume"))
	seconds, isSet := kill.Get("grace").Int()
	if !isSet {
		seconds = defaultGrace
	}
	suite.Kill.Grace = time.Duration(seconds) * time.Second
}

func (r *suiteReader) addresses(list *doc.Node) []netip.Addr {
	var addresses []netip.Addr
	for _, item := range list.Items() {
		address, err := netip.ParseAddr(item.Text())
		if err != nil || address.IsUnspecified() {
			r.refuse(item, "`"+item.Text()+"` is not one IP address of this machine")
		}
		addresses = append(addresses, address)
	}
	if len(addresses) == 0 {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}
	}
	return addresses
}

func command(words *doc.Node) probe.Endpoint { return probe.Endpoint{Command: words.Texts()} }

func (r *suiteReader) post(node *doc.Node) probe.Endpoint { return r.endpoint(node, http.MethodPost) }

func (r *suiteReader) endpoint(node *doc.Node, method string) probe.Endpoint {
	if node.Present() && node.Get("url").Present() == node.Get("command").Present() {
		r.refuse(node, "`"+node.Key+"` needs either a `url` or a `command`")
	}
	return probe.Endpoint{Command: node.Get("command").Texts(), URL: node.Get("url").Text(), Method: cmp.Or(node.Get("method").Text(), method)}
}
