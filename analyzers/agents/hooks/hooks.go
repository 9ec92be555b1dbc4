// Package hooks reads an agent's hooks, whether handlers stand directly under
// an event or in groups with a matcher.
package hooks

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A Dialect describes a product's hooks. Each string holds names between spaces.
type Dialect struct {
	// Events are the known events. No list is closed, so a hook on an unknown
	// event is taken to run unless the name is a slip for a known one.
	Events string
	// Foreign maps another product's name for an event to this one's.
	Foreign map[string]string
	// OnOpen are the events that need no agent session.
	OnOpen string
	// Commands are the keys of a handler that hold a command. The default is "command".
	Commands string
	// Directory is the key of a handler's working directory. The default is "cwd".
	Directory string
	// Skipped are the handler types that the product accepts and never runs.
	Skipped string
	// Unloaded are handlers of one file that the product refuses. They are read as having no effect.
	Unloaded map[*doc.Node]bool
}

// A Handler is one hook that runs, for the checks that only its product has.
type Handler struct {
	Event string
	Node  *doc.Node
	// Matcher is that of the handler or of its group, or nil.
	Matcher *doc.Node

	approvesInCode bool
}

// Read states what the hooks of a mapping by event run and send.
func (d Dialect) Read(layer agentconfig.Layer, events *doc.Node) []Handler {
	var live []Handler
	for _, event := range events.Members() {
		handlers, inert := handlersOf(event), ""
		if len(handlers) == 0 {
			continue
		}
		if meant, slipped := d.meant(event.Key); slipped {
			layer.Ineffective(event.Origin().WithFix(remedy.Rename.With(meant).By(event.Renamed(meant))),
				flaw.MisspeltEvent.With(event.Key, meant))
			inert = fmt.Sprintf("`%s` is not an event", event.Key)
		}
		layer.Inert(inert, func() {
			for i, handler := range handlers {
				if d.Unloaded[handler.Node] {
					layer.Inert("the hook is malformed", func() { d.readHandler(layer, handler) })
				} else {
					handlers[i].judgeCode(layer, layer.Subject.Collect(func() { d.readHandler(layer, handler) }))
				}
			}
		})
		if inert == "" {
			live = append(live, handlers...)
		}
	}
	return live
}

func (d Dialect) meant(event string) (string, bool) {
	if own, foreign := d.Foreign[event]; foreign {
		return own, true
	}
	return doc.NearMiss(event, strings.Fields(d.Events))
}

func handlersOf(event *doc.Node) []Handler {
	var handlers []Handler
	name := agentconfig.ShortName(event.Key)
	for _, entry := range event.OneOrMany() {
		nodes, shared := entry.Get("hooks").OneOrMany(), entry.Get("matcher")
		if !entry.Get("hooks").Present() {
			nodes = []*doc.Node{entry}
		}
		for _, node := range nodes {
			if node.Is(doc.Map) {
				handlers = append(handlers, Handler{Event: name, Node: node, Matcher: cmp.Or(node.Get("matcher"), shared)})
			}
		}
	}
	return handlers
}

// readHandler states what one hook runs and sends.
func (d Dialect) readHandler(layer agentconfig.Layer, handler Handler) {
	node, trigger := handler.Node, handler.Event+" hook"
	if has.Field(d.OnOpen, handler.Event) {
		layer.Phase = fact.PhaseOpen
	}
	switch kind := cmp.Or(node.Get("type").Text(), "command"); {
	case has.Field(d.Skipped, kind):
		layer.Ineffective(node.OriginOf("type").WithFix(remedy.UseHandlerType.With("command")), flaw.HookTypeNeverRun.With(kind))
	case kind == "http":
		readRequest(layer, node, trigger)
	case kind == "mcp_tool":
		call := fmt.Sprintf("mcp__%s__%s", node.Get("server").Text(), node.Get("tool").Text())
		layer.Runs().State(trigger, node.OriginOf("tool"), call)
	default:
		layer.Values().Env(node.Get("env"), trigger)
		for key := range strings.FieldsSeq(cmp.Or(d.Commands, "command")) {
			command, args := commandOf(node, key), node.Get("args")
			// Any other key holds a script.
			if key != "command" && key != "exec" || command == nil {
				args = nil
			}
			layer.In(node.Get(cmp.Or(d.Directory, "cwd")).Text()).Runs().Command(trigger, command, args)
		}
	}
}

// commandOf returns a handler's command. In one for Windows a backslash separates directories, and escapes nothing.
func commandOf(handler *doc.Node, key string) *doc.Node {
	command := handler.Get(key)
	if !command.Is(doc.String) || key != "powershell" && !strings.HasSuffix(strings.ToLower(key), "windows") {
		return command
	}
	respelt := *command
	respelt.Value = strings.ReplaceAll(command.Value, `\`, "/")
	return &respelt
}

// readRequest reads a hook that posts the event. Its headers can hold only the variables that it lists.
func readRequest(layer agentconfig.Layer, node *doc.Node, trigger string) {
	if address := layer.Values().Endpoint(node.Get("url"), fact.ForHook); address != "" {
		layer.Runs().State(trigger, node.OriginOf("url"), "POST "+address)
	}
	for _, header := range node.Get("headers").Members() {
		layer.Ctx.Secrets.Assess(layer.Subject, header.Key, header.Text(), header.Origin())
	}
	for _, name := range node.Get("allowedEnvVars").Items() {
		layer.Values().Inherit(name.Text(), name.Origin(), trigger)
	}
}
