// Package systemd reads the units that run an agent: services with their drop-ins, Podman's Quadlet files, and `systemd-run`.
//
// Checked against systemd 252.
package systemd

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// FormatName is the format under which a unit is listed as examined.
const FormatName fact.Format = "systemd-unit"

// Format reads a unit.
func Format() analyzers.Format {
	return analyzers.Format{
		Name:       FormatName,
		Candidates: []string{"*.service", "*.service.*", "*.container", "*.container.*", "*.service.d/*.conf"},
		Sniff: func(text string) bool {
			return has.Any("\n"+text, "\n[Service]", "\n[Container]") && has.Any(text, "ExecStart", "Image") && !strings.HasPrefix(text, "#!")
		},
		Analyze: func(ctx *analyzers.Context, file *analyzers.File) { read(ctx, nil, file.Source) },
		Embed:   read,
	}
}

// A setting is one assignment of a unit, or one property on a command line.
type setting struct {
	fact.Origin
	key, value string
}

type unit struct {
	ctx  *analyzers.Context
	name string
	at   fact.Position
	// settings holds the assignments of each key that no empty one has reset.
	settings map[string][]setting
	manager  manager
}

// A manager is the instance of systemd that runs a unit.
type manager int

const (
	eitherManager manager = iota
	systemManager
	userManager
)

// settingCost is what one assignment takes from the budget.
const settingCost = 200

func read(ctx *analyzers.Context, holder *fact.Subject, source *doc.Source) {
	file := cmp.Or(source.SavedAs, source.Path)
	u := &unit{ctx: ctx, name: unitName(file), at: source.Start(), settings: map[string][]setting{}}
	u.parse(source)
	if source.SavedAs == "" {
		u.readDropIns(file)
	}
	switch wantedBy := u.last("Install.WantedBy").value; {
	case has.Any(file, "systemd/user/", "config/systemd/"):
		u.manager = userManager
	case strings.Contains(file, "systemd/system/"), strings.Contains(wantedBy, "multi-user"), u.last("User").value != "", u.isOn("DynamicUser"):
		u.manager = systemManager
	case wantedBy != "", strings.Contains(source.Text, "%h"):
		u.manager = userManager
	}
	switch {
	case u.last("Container.Image").value != "":
		u.readQuadlet()
	case holder != nil && holder.IsWorkload():
		// In a machine or a container, the unit earns no credit and takes nothing away.
		within := service{u, container.Workload{Subject: holder, Dir: ".", Fixes: fixes}, ctx}
		within.stateVariables()
		u.runCommands(within, fact.PhaseGuest)
	default:
		u.readService(u.runCommands)
	}
}

// unitName leaves out what marks a template, and names a drop-in for its unit.
func unitName(file string) string {
	if dir := path.Dir(file); strings.HasSuffix(dir, ".service.d") {
		file = dir
	}
	for _, kind := range []string{".service", ".container"} {
		if stem, _, found := strings.Cut(path.Base(file), kind); found {
			return stem + kind
		}
	}
	return path.Base(file)
}

func (u *unit) readDropIns(file string) {
	entries, _ := fs.ReadDir(u.ctx.Tree, file+".d") // most units have none
	for _, entry := range entries {
		name := path.Join(file+".d", entry.Name())
		if path.Ext(name) != ".conf" {
			continue
		}
		if dropIn := u.ctx.Sources.Optional(name, FormatName); dropIn != nil {
			u.ctx.Sources.Claim(name)
			u.parse(dropIn.Source)
		}
	}
}

// parse keeps the keys of [Service] bare, and puts their section before any other.
func (u *unit) parse(source *doc.Source) {
	var joined strings.Builder
	section, start, end := "", 0, 0
	for line := range strings.Lines(source.Text) {
		text := strings.TrimSpace(line)
		if end += len(line); has.AnyPrefix(text, "#", ";") {
			continue
		}
		if joined.Len() == 0 {
			start = end - len(strings.TrimLeft(line, " \t"))
		}
		before, goesOn := strings.CutSuffix(text, `\`)
		if joined.WriteString(before); goesOn && end < len(source.Text) {
			joined.WriteByte(' ')
			continue
		}
		text = joined.String()
		joined.Reset()
		if key, value, assigns := strings.Cut(text, "="); strings.HasPrefix(text, "[") {
			section = strings.TrimPrefix(strings.Trim(text, "[]")+".", "Service.")
		} else if assigns {
			origin := source.Origin(start, end-len(line)+len(strings.TrimRight(line, " \t\n")))
			u.set(setting{origin, section + strings.TrimSpace(key), strings.TrimSpace(value)})
		}
	}
}

var specifiers = strings.NewReplacer("%%", "%", "%h", "${HOME}", "%t", "${XDG_RUNTIME_DIR}", "%i", "${INSTANCE}", "%I", "${INSTANCE}", "%u", "${USER}", "%U", "${UID}",
	"%E", "${HOME}/.config", "%S", "/var/lib", "%d", "${CREDENTIALS_DIRECTORY}")

func (u *unit) set(given setting) {
	if !u.ctx.Afford(u.at, settingCost+len(given.value)) {
		return
	}
	if given.value = container.Unfilled(specifiers.Replace(given.value)); given.value == "" {
		delete(u.settings, given.key)
	} else {
		u.settings[given.key] = append(u.settings[given.key], given)
	}
}

func (u *unit) last(key string) setting {
	if all := u.settings[key]; len(all) > 0 {
		return all[len(all)-1]
	}
	return setting{}
}

// isOn reports whether a switch is certain to be on.
func (u *unit) isOn(key string) bool {
	given := u.last(key)
	return given.Condition == "" && slices.Contains([]string{"1", "yes", "y", "true", "t", "on"}, strings.ToLower(given.value))
}

// words returns the items of a list, each on its own line.
func (u *unit) words(keys ...string) (all []shell.Word) {
	for _, key := range keys {
		for _, given := range u.settings[key] {
			words, _ := shell.Fields(u.ctx.Sources.Text(given.value, given.At)) // systemd too keeps what comes before a stray quote
			for i := range words {
				words[i].Text, words[i].Condition = strings.ReplaceAll(words[i].Text, "${CHECKOUT}", string(fact.Checkout)), given.Condition
			}
			if u.ctx.Afford(u.at, len(words)*settingCost) {
				all = append(all, words...)
			}
		}
	}
	return all
}
