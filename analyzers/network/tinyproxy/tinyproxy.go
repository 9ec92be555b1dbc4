// Package tinyproxy reads tinyproxy.conf with its filter file, and works out which hosts they let out.
//
// Checked against tinyproxy 1.11.1.
package tinyproxy

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const formatName fact.Format = "tinyproxy"

// Format reads tinyproxy's configuration, by itself or for the guest that it serves.
func Format() analyzers.Format {
	return analyzers.Format{
		Name:       formatName,
		Paths:      []string{"tinyproxy.conf"},
		Candidates: []string{"*.conf", "*.conf.*"},
		Sniff: func(text string) bool {
			return has.Any(text, "\nFilterDefaultDeny ", "\nConnectPort ", "\nDisableViaHeader ", "\nViaProxyName ") && strings.Contains("\n"+text, "\nPort ")
		},
		Analyze: func(ctx *analyzers.Context, file *analyzers.File) {
			read(ctx, egress.Proxy(ctx, "tinyproxy", fact.Bystander, file), file.Source)
		},
		Embed: read,
	}
}

// A config holds the directives about filtering. A switch that is once on stays on.
type config struct {
	file                        string
	fileAt, deniesAt            fact.Origin
	denies                      bool
	isExtended, isGlob, seesURL bool
}

// lineCost is what one line of either file takes from the budget.
const lineCost = 20

// lines yields the words of each line that is not a comment, with the offsets of its text.
func lines(ctx *analyzers.Context, source *doc.Source, visit func(text string, start int)) {
	end := 0
	for line := range strings.Lines(source.Text) {
		end += len(line)
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' && ctx.Afford(source.Start(), lineCost) {
			visit(text, end-len(strings.TrimLeft(line, " \t")))
		}
	}
}

func parse(ctx *analyzers.Context, source *doc.Source) (c config) {
	lines(ctx, source, func(text string, start int) {
		key := strings.Fields(text)[0]
		value := strings.Trim(text[len(key):], " \t\"")
		isOn := strings.EqualFold(value, "yes") || strings.EqualFold(value, "on")
		switch origin := source.Origin(start, start+len(text)); strings.ToLower(key) {
		case "filter":
			c.file, c.fileAt = value, origin
		case "filterdefaultdeny":
			if !c.denies {
				c.denies, c.deniesAt = isOn, origin
			}
		case "filterextended":
			c.isExtended = c.isExtended || isOn
		case "filtertype":
			c.isExtended, c.isGlob = c.isExtended || strings.EqualFold(value, "ere"), c.isGlob || strings.EqualFold(value, "fnmatch")
		case "filterurls":
			c.seesURL = c.seesURL || isOn
		}
	})
	return c
}

func read(ctx *analyzers.Context, subject *fact.Subject, source *doc.Source) {
	c, fix := parse(ctx, source), remedy.SetWith.With("FilterDefaultDeny Yes", `Filter "FILE"`)
	switch {
	case c.file == "" && c.denies:
		egress.Open(subject, c.deniesAt.WithFix(fix), "a default that has no `Filter` file to act on")
	case c.file == "":
		egress.Open(subject, fact.DefaultedAt(source.Start()).WithFix(fix), "a proxy with no filter")
	case !c.denies:
		egress.Open(subject, c.fileAt.WithFix(fix), "a filter that lists what is blocked")
	default:
		name := locate(ctx, c.file, source.Path)
		list, missing := ctx.Sources.Require(subject, name, formatName, c.fileAt)
		if missing != nil {
			missing.Confining = true
		}
		if list != nil {
			egress.Closed(subject, c.deniesAt)
			lines(ctx, list.Source, func(text string, start int) { c.allow(ctx, subject, list.Source, text, start) })
		}
	}
}

// locate finds the filter beside the configuration. A mount or a build often renames it, so the one list that lies there will do.
func locate(ctx *analyzers.Context, file, config string) string {
	dir := path.Dir(config)
	beside := path.Join(dir, path.Base(file))
	if inRoot := strings.TrimPrefix(file, "/"); ctx.Place == analyzers.Filesystem && ctx.Exists(inRoot) {
		return inRoot
	} else if ctx.Exists(beside) {
		return beside
	}
	var lists []string
	entries, _ := fs.ReadDir(ctx.Tree, dir) // without them, the file is reported as missing
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		isList := has.Any(name, "filter", "allow", "whitelist", "domains", "hosts") && has.Any(" .txt .list .conf .filter .allowlist . ", " "+cmp.Or(path.Ext(name), ".")+" ")
		if isList && !entry.IsDir() && entry.Name() != path.Base(config) {
			lists = append(lists, path.Join(dir, entry.Name()))
		}
	}
	if len(lists) == 1 {
		return lists[0]
	}
	return beside
}
