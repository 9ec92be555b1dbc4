package unread

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var (
	// imageKey ends the text before the name of an image, a chart, a module or a step that is run.
	imageKey = pattern(`(?i)(?:(?:^|[\s"'{,(_.])(?:\w*image(?:_?name)?|newName|chart|uses)["']?\s*(?::?=|:)?\s*(?:\n\s*(?:name|repository):)?|\{?repository:|^FROM(?: --\S+)?|\nFROM)\s*["']?[\w.${}-]*(?::\d+)?$`)
	// Terraform's registry has modules that install and start agents.
	moduleSource = pattern(`\bsource\s*=\s*"$`)
	pictures     = words(".png .jpg .jpeg .svg .webp .gif .ico")
)

// runsImage finds an agent's image, chart or action where one is chosen.
func (p *page) runsImage(m mention) reason {
	if p.isSource && !m.isQuoted || has.AnySuffix(m.word, pictures...) || strings.HasPrefix(m.word, "//") || strings.HasPrefix(m.tail, " ") && !strings.Contains(m.word, "/") {
		return nil
	}
	if strings.HasSuffix(p.name, ".tf") && moduleSource().MatchString(m.before) {
		return when(knowledge.NamesAgentProduct(m.word), housesAgent)
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(m.word, "@"), "@")
	isAgents := knowledge.NamesAgentProduct(path.Base(name)) || knowledge.NamesAgentProduct(path.Base(path.Dir(name))) && path.Base(name) == "runtime"
	// A repository is as often one of git.
	isSourceRepository := strings.HasSuffix(strings.TrimRight(m.lead, `"' `), "repository:") && !p.holds(&tagging)
	return when(isAgents && (!p.isSource || p.holds(&housing)) && imageKey().MatchString(m.before) && !isSourceRepository && !printing().MatchString(m.lead), housesAgent)
}

var (
	tagging = vocabulary{"tag:", "image:"}
	// creating is how a program has an engine or a service make a container.
	creating = vocabulary{
		"containers.run(", "containers.create(", "createContainer(", "create_container(", "ContainerCreate(", "dag.Container(", "dag.container(",
		"Sandbox.create(", "getSandbox(", "daytona.create(",
	}
	// profiling is how the profiles of Seatbelt, firejail, AppArmor and systemd-nspawn are written.
	profiling = vocabulary{"(allow default)", "(deny default", "(allow file-", "private-bin ", "caps.drop ", "noblacklist ", "<abstractions/", "<tunables/", "[Exec]\n", "[Files]\n"}
	// housing is every way in which a file makes a container, a machine or a sandbox.
	housing = slices.Concat(creating, profiling, vocabulary{
		// Engines and images.
		"docker run", "podman run", `"docker", "run"`, `'docker', 'run'`, `"docker", ["run"`, `'docker', ['run'`, `"--rm"`, `'--rm'`, `"--volume"`, `"--cap-drop`,
		"GenericContainer", "modal.Image", "Template()", "V1Container", "corev1.Container{",
		// Sandboxes of the system.
		"bwrap", "sandbox-exec", "firejail", "nsjail", "systemd-nspawn", "jail-nix", "jail.nix", "nixpak", "microvm", "dockerTools",
		// A launcher's own settings.
		"mounts:\n", "[[mounts]]",
		// Machines.
		".vm.", "runcmd:", "provision:", `"docker_container"`, `"coder_agent"`, `"kubernetes_pod`, `"kubernetes_deployment`, "user_data", "provisioner ", "ansible.builtin.", "community.general.", "become:", " hosts: all\n", "- hosts:",
		"[Container]", "[Service]",
		// Jobs of CI systems.
		" script:\n", " before_script:\n", " commands:\n",
		// Workloads that a format could not read.
		"containers:", "services:\n", "kind: HelmRelease", "kind: Application", "\nRUN ",
	})
	// confiningInNix are in the names of the functions that wrap a package.
	confiningInNix = vocabulary{"andbox", "jail", "Jail"}
	hump           = pattern(`([a-z])([A-Z])`)
	nameKey        = pattern(`(?:^|[\s{])(?:name|container_name|fullnameOverride|releaseName):\s*["']?$`)
)

// houses finds a trace of an agent in a file that makes a place for something to run in.
func (p *page) houses(m mention) reason {
	if p.isSource && !m.isQuoted {
		return when(knowledge.NamesAgentProduct(hump().ReplaceAllString(m.word, "$1-$2")) && !strings.EqualFold(m.word, "claude") && p.holds(&creating), housesAgent)
	}
	return when(p.isTrace(m) && p.makesPlace() && !p.isSaid(m) && !isCompared(m), housesAgent)
}

func (p *page) makesPlace() bool {
	return p.holds(&housing) || isAnsibleTasks(p.name, p.code) || strings.HasSuffix(p.name, ".nix") && p.holds(&confiningInNix)
}

// isAnsibleTasks finds a role's list of tasks, which may name each module by one plain word.
func isAnsibleTasks(name, text string) bool {
	return strings.Contains("/"+name, "/tasks/") && has.AnySuffix(name, ".yml", ".yaml") && has.AnyPrefix(strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(text), "---"), " \n"), "- ")
}

var (
	packing   = vocabulary{`"provisioners"`}
	nspawning = vocabulary{"systemd-nspawn "}
)

// housesByPacker is for a template in JSON.
func (p *page) housesByPacker(m mention) reason {
	return when(p.holds(&packing) && p.isTrace(m), housesAgent)
}

// housesByNspawn is for a script that is otherwise read.
func (p *page) housesByNspawn(m mention) reason {
	if !p.holds(&nspawning) {
		return nil
	}
	return p.houses(m)
}

// isTrace reports whether a word is an agent's package, installer, home or variable, or names it as a workload or a program.
func (p *page) isTrace(m mention) bool {
	command, isCommand := commandOf(m.word)
	if _, isVariable := knowledge.AgentOfVariable(m.word); isVariable || isHome(m.word) || has.Any(m.word, installers()...) {
		return true
	}
	switch {
	case isCommand && !command.IsShared && (strings.ContainsAny(m.word, "/-") || has.Any(m.lead, "private-bin ", "profile ", "install ")):
		return has.Any(m.word, "@", "bin/") || !p.isSource || strings.Contains(m.lead, "install ")
	case p.isSource:
		return isCommand && has.AnySuffix(strings.TrimRight(m.opening, `"'`), "Sandbox.create(")
	case strings.HasSuffix(p.name, ".nix"):
		_, attribute, isAttribute := strings.Cut(m.word, ".")
		return isAttribute && knowledge.NamesAgentProduct(attribute)
	}
	return nameKey().MatchString(m.lead) && strings.Trim(m.tail, `"'}, `) == "" && m.word == strings.ToLower(m.word) && knowledge.NamesAgentProduct(m.word)
}

// isHome leaves out an agent's skills and instructions, which many tools copy about.
func isHome(word string) bool {
	return slices.ContainsFunc(knowledge.Agents, func(agent knowledge.Agent) bool {
		return slices.ContainsFunc(agent.Homes, func(home string) bool {
			before, after, found := strings.Cut(word, home)
			return found && (before == "" || strings.HasSuffix(before, "/")) && (after == "" || after == "/" || after == ".json" || after[0] == '-' || has.AnyPrefix(after, "/.", "/auth"))
		})
	})
}
