package kubernetes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/command"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/link"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

const configMapKind = "ConfigMap"

// WholeFile tags an entry of a generated ConfigMap that is a file of the target.
const WholeFile = "whole file"

// holdsAgentConfigMap spares reading the ConfigMaps that have no script, and nothing of an agent.
func holdsAgentConfigMap(text string) bool {
	if !strings.Contains(text, configMapKind) || !slices.Contains(slices.Collect(kindsIn(text)), configMapKind) {
		return false
	}
	_, isNamed := knowledge.AgentOfName(text)
	return isNamed || has.Any(text, ".sh:", `.sh":`, "#!/", `"permissions"`, `"permission"`, "mcpServers", "mcp_servers", "ANTHROPIC_", "OPENAI_") ||
		has.Any(text, knowledge.AgentSigns.Settings...) || has.Any(text, knowledge.AgentSigns.Keys...) || command.MentionsAgent(text)
}

// configMap returns the data of the ConfigMap that a pod names.
func (c *cluster) configMap(p *pod, name *doc.Node) []*doc.Node {
	if name.Present() {
		for each := range c.all(p, configMapKind) {
			if each.name == name.Text() && p.meets(each, each.namespace) && c.afford(p, len(each.Get("data").Members())) {
				return each.Get("data").Members()
			}
		}
	}
	return nil
}

// readConfigVariables states the variables that a container takes from ConfigMaps, where they are written.
func (c *cluster) readConfigVariables(m member) {
	state := func(name string, entry *doc.Node) {
		if c.afford(m.pod, factSteps+len(entry.Value)/8) && !strings.Contains(strings.TrimSpace(entry.Value), "\n") {
			c.readEntries[entry] = true
			c.ctx.Secrets.Variable(m.Subject, name, setting(entry), entry.Origin())
		}
	}
	isOwn := map[string]bool{}
	for _, variable := range m.node.Get("env").Items() {
		reference := variable.Get("valueFrom", "configMapKeyRef")
		isOwn[variable.Get("name").Text()] = true
		for _, entry := range c.configMap(m.pod, reference.Get("name")) {
			if entry.Key == reference.Get("key").Text() {
				state(variable.Get("name").Text(), entry)
			}
		}
	}
	for _, source := range m.node.Get("envFrom").Items() {
		for _, entry := range c.configMap(m.pod, source.Get("configMapRef", "name")) {
			if name := source.Get("prefix").Text() + entry.Key; !isOwn[name] {
				state(name, entry)
			}
		}
	}
}

// A configFile is an entry of a ConfigMap at the path where a container has it.
type configFile struct {
	*doc.Node
	path  string
	mount *doc.Node
}

func (c *cluster) filesOf(m member, volumes map[string]*doc.Node) (files []configFile) {
	for _, mount := range m.node.Get("volumeMounts").Items() {
		volume := volumes[mount.Get("name").Text()]
		for _, source := range append([]*doc.Node{volume}, sourcesOf(volume)...) {
			items := source.Get("configMap", "items").Items()
			for _, entry := range c.configMap(m.pod, source.Get("configMap", "name")) {
				name := entry.Key
				if i := slices.IndexFunc(items, func(item *doc.Node) bool { return item.Get("key").Text() == entry.Key }); i >= 0 {
					name = items[i].Get("path").Text()
				} else if len(items) > 0 {
					name = ""
				}
				below, isMounted := strings.CutPrefix("/"+name+"/", strings.TrimSuffix(path.Clean("/"+mount.Get("subPath").Text()), "/")+"/")
				if c.afford(m.pod, len(items)) && isMounted && name != "" {
					files = append(files, configFile{Node: entry, path: path.Join(setting(mount.Get("mountPath")), below), mount: mount})
				}
			}
		}
	}
	return files
}

// readConfigFiles reads the scripts and the agent's settings that a pod's containers mount.
func (c *cluster) readConfigFiles(members []member, volumes map[string]*doc.Node) {
	for i, m := range members {
		files := c.filesOf(m, volumes)
		// Settings that an init container mounts are there to be copied for the agent.
		user := m.Subject
		if inits := len(m.pod.spec.Get("initContainers").Items()); i < inits && inits < len(members) && len(files) > 0 {
			user = members[inits+max(slices.IndexFunc(members[inits:], func(each member) bool { return len(link.AgentsIn(each.Subject)) > 0 }), 0)].Subject
		}
		var commands strings.Builder
		for _, key := range []string{"command", "args", "lifecycle"} {
			if m.node.Get(key).Present() {
				m.node.Get(key).Walk(func(word *doc.Node) { commands.WriteString(word.Value + " ") })
			}
		}
		for _, file := range c.runScripts(m, files, commands.String()) {
			for _, stated := range user.Collect(func() { c.readEntry(user, file.Node, file.path) }) {
				origin := stated.Source()
				origin.Via = append(slices.Clip(origin.Via), fact.Related{Position: file.mount.Position(), Label: "mounted here"})
			}
		}
	}
}

// runScripts reads the scripts that some commands name, and those that they name in turn. It returns the other files.
func (c *cluster) runScripts(m member, files []configFile, commands string) []configFile {
	for queue := []string{commands}; len(queue) > 0 && c.afford(m.pod, len(files)*(1+len(queue[0])/64)); queue = queue[1:] {
		files = slices.DeleteFunc(files, func(file configFile) bool {
			isRun := isShell(file.path, file.Value) && strings.Contains(queue[0], path.Base(file.path))
			if isRun {
				queue = append(queue, file.Value)
				c.runScript(c.ctx, m.Subject, file.Node)
				c.settle(file.Node)
			}
			return isRun
		})
	}
	return files
}

func isShell(name, text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(first, "#!") {
		return has.Any(first+" ", "/sh ", " sh ", "bash ", "/ash ", "/dash ", "zsh ")
	}
	return has.AnySuffix(name, ".sh", ".bash")
}

func (c *cluster) runScript(ctx *analyzers.Context, subject *fact.Subject, entry *doc.Node) {
	if c.budget.Afford(entry.Position(), len(entry.Value)) {
		ctx.Shell(subject, analyzers.Script{Source: c.ctx.Sources.Text(entry.Value, entry.At), Setting: analyzers.Setting{Dir: ".", Phase: fact.PhaseGuest}})
	}
}

// settle marks an entry as read, and so the file that a generator took it from.
func (c *cluster) settle(entry *doc.Node) {
	if c.readEntries[entry] = true; entry.Tag == WholeFile {
		c.ctx.Sources.Claim(entry.At.Path)
	}
}

// readEntry reads a file that no command is seen to run, if it is an agent's settings or a script that starts one.
func (c *cluster) readEntry(subject *fact.Subject, entry *doc.Node, name string) {
	if !c.budget.Afford(entry.Position(), factSteps+len(entry.Value)) {
		return
	}
	if isShell(name, entry.Value) {
		trial := fact.Subject{Kind: fact.KindContainer}
		if command.MentionsAgent(entry.Value) || command.MentionsAgentFiles(entry.Value) {
			c.runScript(c.ctx.Aside(), &trial, entry)
		}
		isSetting := func(stated fact.Fact) bool { return stated.Source().Scope != "" }
		if len(link.AgentsIn(&trial)) > 0 || slices.ContainsFunc(trial.Facts, isSetting) {
			c.runScript(c.ctx, subject, entry)
			c.settle(entry)
		}
		return
	}
	for _, suffix := range []string{".tpl", ".tmpl", ".template"} {
		name = strings.TrimSuffix(name, suffix)
	}
	if path.Ext(name) == "" && strings.HasPrefix(strings.TrimSpace(entry.Value), "{") {
		name += ".json"
	}
	if c.ctx.Written(subject, analyzers.Writing{To: fact.Path(name), Text: shell.Verbatim(c.ctx.Sources.Block(entry.Value, entry.At)), ShowsAgent: true}) {
		c.settle(entry)
	}
}

// readOtherConfigMaps reads the entries that no pod here takes, as those of a guest that is not seen. It returns what is left of each.
func (c *cluster) readOtherConfigMaps() (unread []*object) {
	for _, each := range c.byKind[configMapKind] {
		holder := fact.Subject{Kind: fact.KindContainer, Role: fact.Guest, Name: each.name, Label: configMapKind + " " + each.name, At: each.Position()}
		for _, entry := range each.Get("data").Members() {
			if !c.readEntries[entry] {
				c.readEntry(&holder, entry, entry.Key)
			}
			// A generator's file is named, if at all, as the file that it is.
			if !c.readEntries[entry] && entry.Tag != WholeFile {
				unread = append(unread, &object{Node: &doc.Node{At: cmp.Or(entry.KeyAt, entry.At), Children: []*doc.Node{entry}}})
			}
		}
		if len(holder.Facts) > 0 {
			c.ctx.Declare(holder)
		}
	}
	return unread
}
