package firejail

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A setting is a flag or a line of a profile, which are spelt alike.
type setting struct {
	fact.Origin
	name, value string
	isFlag      bool
}

// stock holds what matters of the files that firejail ships. The agents' own come after 0.9.72.
var stock = map[string]string{
	"default.profile":          "include disable-common.inc;caps.drop all;nonewprivs;seccomp",
	"disable-common.inc":       "blacklist ~/.ssh;blacklist ~/.aws;blacklist ~/.gnupg;blacklist ~/.kube;blacklist ~/.netrc",
	"allow-ssh.inc":            "noblacklist ~/.ssh",
	"whitelist-common.inc":     "whitelist ~/.fonts",
	"llm-agent-common.profile": "include allow-ssh.inc;include default.profile",
	"claude.profile":           "include llm-agent-common.profile",
}

// lineCost is what one setting takes from the budget.
const lineCost = 100

func (j *jail) readProfile(source *doc.Source) {
	j.included[source.Path] = true
	// What a profile hides is not what it is for.
	var kept strings.Builder
	end := 0
	for line := range strings.Lines(source.Text) {
		start := end + len(line) - len(strings.TrimLeft(line, " \t"))
		end += len(line)
		if !strings.HasPrefix(strings.TrimLeft(line, "# \t"), "blacklist") {
			kept.WriteString(line)
		}
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if !j.ctx.Afford(j.Subject.At, lineCost+len(line)+len(j.ignored)) {
			return
		}
		origin := source.Origin(start, start+len(line))
		origin.Condition = cmp.Or(origin.Condition, j.condition)
		j.readLine(line, origin, path.Dir(source.Path))
	}
	j.MadeFor(j.ctx, source, kept.String())
}

func (j *jail) readLine(line string, origin fact.Origin, dir string) {
	if test, rest, isConditional := strings.Cut(line, ":"); isConditional && line[0] == '?' {
		line, origin.Condition = strings.TrimSpace(rest), "firejail finds `"+test[1:]+"`"
	}
	line = strings.Join(strings.Fields(line), " ")
	name, value, _ := strings.Cut(line, " ")
	isIgnored := slices.ContainsFunc(j.ignored, func(start string) bool { return strings.HasPrefix(line+" ", start+" ") })
	switch {
	case isIgnored:
	case name == "include":
		j.include(value, origin, dir)
	case name == "private-bin":
		for program := range strings.SplitSeq(value, ",") {
			if agent, isAgent := knowledge.AgentOfProgram(program); isAgent {
				j.Subject.Add(&fact.AgentUse{Origin: origin, Agent: agent})
			}
		}
	default:
		j.apply(setting{Origin: origin, name: name, value: value})
	}
}

func (j *jail) include(file string, origin fact.Origin, dir string) {
	base := path.Base(file)
	if name := path.Join(dir, base); !j.included[name] && j.ctx.Exists(name) {
		if opened := j.ctx.Sources.Optional(name, FormatName); opened != nil {
			j.ctx.Sources.Claim(name)
			j.readProfile(opened.Source)
		}
		return
	}
	// A user's own additions need not exist, and the other stock files decide nothing that is judged.
	if !j.readStock(base, origin) && path.Ext(base) != ".local" && !has.AnyPrefix(base, "disable-", "allow-", "whitelist-", "landlock-") && !j.included[path.Join(dir, base)] {
		j.isPartial = true
		j.Unknown(flaw.MissingFile.With(file), origin)
	}
}

func (j *jail) readStock(name string, origin fact.Origin) bool {
	lines, isStock := stock[name]
	if isStock {
		origin.State = fact.Implied
		for line := range strings.SplitSeq(lines, ";") {
			j.readLine(line, origin, "/etc/firejail")
		}
	}
	return isStock
}
