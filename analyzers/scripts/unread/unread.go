// Package unread finds the sign that a text starts or configures a coding
// agent, in any language, so that a file which no format reads is not passed in silence.
//
// It parses nothing. One pass finds the words that belong to agents; in the few
// files that have any, comments are set aside and each word is judged by what stands around it.
package unread

import (
	"io/fs"
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Lookout implements analyzers.Lookout.
type Lookout struct{}

// What a file does, as its finding says it.
const (
	startsAgent    = "It starts a coding agent in a language or form that is not read."
	usesSDK        = "It runs a coding agent through an SDK, whose options are not read."
	housesAgent    = "It sets up a container, machine or sandbox for a coding agent, in a form that is not read."
	writesSettings = "It writes a coding agent's settings, and what it writes is not read."
	holdsSettings  = "It holds a coding agent's settings in a form that is not read."
	startsUnread   = "It starts a coding agent whose command line is not read."
	unreadSettings = "It configures a coding agent or its sandbox, whose settings are not read."
	agentWorkflow  = "It is the source of an agentic workflow, whose tools, permissions and network are not read."
	chartOfAgent   = "It is a template in the chart of a coding agent, and what it renders to is not read."
	tooManyNames   = "It names coding agents too often for each place to be looked at."
	patchesAgent   = "It patches the manifests of a coding agent, and patches are not applied."
)

// Wants implements analyzers.Lookout.
func (Lookout) Wants(name string) bool { return isWorkflowSource(name) || !isInert(name) }

// Find implements analyzers.Lookout.
func (Lookout) Find(tree fs.FS, name, text string) (analyzers.Sign, bool) {
	if isWorkflowSource(name) {
		return workflowSource(text)
	}
	sign, shows := settingsByName(name, text)
	if !shows {
		sign, shows = inText(name, text)
	}
	if !shows {
		sign, shows = byNeighbours(tree, name, text)
	}
	sign.Minor = sign.Minor || isExample(name)
	return sign, shows
}

// commandFormats hold commands, of which their analyzers know only some.
var commandFormats = []fact.Format{
	"shell", "shell-executable", "makefile", "package-json", "envrc", "husky-hook",
	"dockerfile", "compose", "devcontainer", "kubernetes", "github-workflow", "github-action",
}

// FindPassedOver implements analyzers.Lookout.
func (Lookout) FindPassedOver(format fact.Format, name, text string) (analyzers.Sign, bool) {
	switch {
	case languageOf(name, text) != nil:
		// A hook or a plugin is known to run, but no format follows source code.
		return inText(name, text)
	case !slices.Contains(commandFormats, format):
		// Another product's format may take such settings for a few keys. Only a list of servers is read in full.
		return analyzers.Sign{Reason: unreadSettings}, isUnreadSettings(name, text) && path.Base(name) != "mcp.json"
	case !mentionsAny(text):
		return analyzers.Sign{}, false
	}
	return newPage(name, text).first(passedOver)
}

// inText goes by what a file itself says.
func inText(name, text string) (analyzers.Sign, bool) {
	switch {
	case !mentionsAny(text):
		return analyzers.Sign{}, false
	case path.Ext(name) == ".ipynb":
		return inNotebook(name, text)
	}
	p := newPage(name, text)
	switch {
	case p.isTest:
		return p.first(inTests)
	case p.isData:
		return p.first(inData)
	}
	return p.first(anywhere)
}

// A clue judges one word that belongs to agents, and gives the reason to name the file, or "".
type clue func(*page, mention) string

// The clues for each sort of file, the most telling first.
var (
	anywhere = []clue{(*page).starts, (*page).importsSDK, (*page).passesFlag, (*page).holdsSetting, (*page).installsSettings, (*page).runsImage, (*page).houses}
	// inTests leaves out what a test only expects or feeds to the code under it. One that spawns an agent does start it.
	inTests = []clue{(*page).spawnsInTest}
	// inData is for XML and for JSON that parses, which are far more often a record or a catalogue than a launcher.
	inData     = []clue{(*page).startsByKey, (*page).runsImage}
	passedOver = []clue{(*page).startsUnread, (*page).importsSDK, (*page).writesGraveSetting}
)

func (p *page) first(clues []clue) (analyzers.Sign, bool) {
	mentions := p.mentions()
	for _, judge := range clues {
		for _, each := range mentions {
			if reason := judge(p, each); reason != "" {
				return analyzers.Sign{Offset: each.start, Reason: reason}, true
			}
		}
	}
	return analyzers.Sign{Reason: tooManyNames, Minor: true}, len(mentions) >= maxMentions
}
