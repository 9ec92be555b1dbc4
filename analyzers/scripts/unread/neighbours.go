package unread

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// provisionerWords shows a file of Packer's or Ansible's.
var provisionerWords = []string{`"provisioners"`, "- hosts:", "ansible.builtin."}

const kitKey = "schemaVersion:"

// Cues implements analyzers.Lookout.
func (Lookout) Cues() []string { return append([]string{kitKey}, provisionerWords...) }

// NeedsMark implements analyzers.Lookout. A few files show an agent by their name or their neighbours.
func (l Lookout) NeedsMark(name string) bool {
	if l.IsSource(name) {
		return true
	}
	_, isSettings := settingsByName(name, "any text")
	return !isSettings && !isWorkflowSource(name) && !slices.Contains(profileExtensions, path.Ext(name)) && !isProvisioner(name) && !strings.Contains("/"+name, "/tasks/")
}

func isProvisioner(name string) bool { return has.AnySuffix(name, ".pkr.hcl", "Vagrantfile") }

// byNeighbours finds the files that confine an agent without naming the agent.
func byNeighbours(tree fs.FS, name, text string) (analyzers.Sign, bool) {
	if slices.Contains(profileExtensions, path.Ext(name)) && has.Any(text, profiling...) {
		return analyzers.Sign{Reason: flaw.UnreadGuestSetup}, knowledge.NamesAgentProduct(strings.TrimSuffix(path.Base(name), path.Ext(name))) || Lookout{}.IsAgentsProfile(tree, name)
	}
	if isKit(name, text) {
		return analyzers.Sign{Reason: flaw.UnreadConfiguration}, true
	}
	if isProvisioner(name) || isAnsibleTasks(name, text) || has.AnySuffix(name, ".json", ".yml", ".yaml") && has.Any(text, provisionerWords...) {
		return byScripts(tree, name, text)
	}
	return analyzers.Sign{}, false
}

// isKit finds what extends a sandbox of Docker's, in which only an agent runs.
func isKit(name, text string) bool {
	if !has.AnySuffix(name, ".yaml", ".yml") || !strings.Contains(text, kitKey) {
		return false
	}
	root := rootOf(text)
	kind, isSpec := root.Get("kind").Text(), strings.HasPrefix(path.Base(name), "spec.") || strings.Contains(text, "com.docker.sandbox/")
	return root.Get("schemaVersion").Present() && (kind == "mixin" || isSpec && slices.Contains(words("agent sandbox workload"), kind))
}

var scriptPath = pattern(`[-\w./]+\.(?:sh|bash)\b`)

// byScripts finds a provisioner that runs a script of the target in which an agent is installed.
func byScripts(tree fs.FS, name, text string) (analyzers.Sign, bool) {
	code, dir := withoutProse(text), path.Dir(name)
	for _, found := range scriptPath().FindAllStringIndex(code, maxNeighbours) {
		// A role keeps its scripts beside its tasks.
		for _, from := range []string{dir, path.Join(dir, "../files")} {
			script := path.Join(from, code[found[0]:found[1]])
			if held := textOf(tree, script); mentionsAny(held) && showsAgent(script, held+"\nprovisioner ") {
				return analyzers.Sign{Offset: found[0], Reason: flaw.UnreadGuestSetup}, true
			}
		}
	}
	return analyzers.Sign{}, false
}

func textOf(tree fs.FS, name string) string {
	if !analyzers.IsInside(name) {
		return ""
	}
	file, err := analyzers.ReadFile(tree, name)
	if err != nil {
		return "" // the engine reports a file that cannot be read
	}
	return file.Text
}

func rootOf(text string) *doc.Node {
	document, _ := doc.Parse(doc.NewSource("", text), doc.YAML) // one that does not parse has no root
	return document.Root()
}

var profileExtensions = words(".sb .sbpl .profile .apparmor .nspawn")

// IsAgentsProfile implements analyzers.Lookout. It looks beside the profile, and where launchers are kept.
func (Lookout) IsAgentsProfile(tree fs.FS, name string) bool {
	if !slices.Contains(profileExtensions, path.Ext(name)) {
		return false
	}
	above := path.Dir(path.Dir(name))
	for _, dir := range slices.Compact([]string{path.Dir(name), above, path.Join(above, "bin"), path.Join(above, "scripts")}) {
		entries, _ := fs.ReadDir(tree, dir) // most of them do not exist
		for _, entry := range entries[:min(len(entries), maxNeighbours)] {
			launcher := path.Join(dir, entry.Name())
			if isInert(launcher) || slices.Contains(profileExtensions, path.Ext(launcher)) {
				continue
			}
			if text := textOf(tree, launcher); strings.Contains(text, path.Base(name)) && showsAgent(launcher, text) {
				return true
			}
		}
	}
	return false
}

func showsAgent(name, text string) bool {
	_, shows := inText(name, text)
	return shows
}

// maxNeighbours bounds the files that are opened in one directory.
const maxNeighbours = 200
