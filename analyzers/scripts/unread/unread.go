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
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Lookout implements analyzers.Lookout.
type Lookout struct{}

// A reason to name a file is a flaw, or nil where there is none.
type reason = *fact.Remark

var (
	startsAgent    = &flaw.UnreadLauncher
	usesSDK        = &flaw.UnreadSDK
	housesAgent    = &flaw.UnreadGuestSetup
	writesSettings = &flaw.UnreadSettingsWriter
	holdsSettings  = &flaw.UnreadSettings
	startsUnread   = &flaw.UnreadCommandLine
)

// Wants implements analyzers.Lookout.
func (Lookout) Wants(name string) bool { return isWorkflowSource(name) || !isInert(name) }

// IsSource implements analyzers.Lookout.
func (Lookout) IsSource(name string) bool { return languageByName[path.Ext(name)] != nil }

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
	sign.Peripheral = sign.Peripheral || isExample(name)
	return sign, shows
}

// MentionsAgent reports whether a text has any word that belongs to an agent. One that has none shows none.
func MentionsAgent(text string) bool { return mentionsAny(text) }

// commandFormats hold commands, of which their analyzers know only some.
var commandFormats = []fact.Format{
	"shell", "shell-executable", "makefile", "package-json", "envrc", "husky-hook",
	"dockerfile", "compose", "devcontainer", "kubernetes", "github-workflow", "github-action", "gitlab-ci",
}

// FindPassedOver implements analyzers.Lookout.
func (Lookout) FindPassedOver(format fact.Format, name, text string) (analyzers.Sign, bool) {
	switch _, isCode := code.LanguageOf(name, text); {
	case isCode && knowledge.IsTest(name):
		return analyzers.Sign{}, false
	case isCode:
		return newPage(name, text).first(besideCode)
	case languageOf(name, text) != nil:
		// It is known to run, in a language that is not followed.
		return inText(name, text)
	case !slices.Contains(commandFormats, format):
		// Another product's format may take such settings for a few keys. Only a list of servers is read in full.
		return analyzers.Sign{Reason: flaw.UnreadConfiguration}, isUnreadSettings(name, text) && path.Base(name) != "mcp.json"
	case !mentionsAny(text):
		return analyzers.Sign{}, false
	}
	return newPage(name, text).first(passedOver)
}

// inText goes by what a file itself says.
func inText(name, text string) (analyzers.Sign, bool) {
	switch {
	case path.Ext(name) != ".ipynb" && knowledge.IsTest(name) && languageOf(name, text) == nil && !isScript(name):
		// A test's data starts nothing.
		return analyzers.Sign{}, false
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

// A clue judges one word that belongs to agents, and gives the reason to name the file.
type clue func(*page, mention) reason

// The clues for each sort of file, the most telling first.
var (
	anywhere = []clue{(*page).starts, (*page).importsSDK, (*page).passesFlag, (*page).holdsSetting, (*page).installsSettings, (*page).runsImage, (*page).houses}
	// inTests leaves out what a test only expects or feeds to the code under it. One that spawns an agent does start it.
	inTests = []clue{(*page).spawnsInTest}
	// inData is for XML and for JSON that parses, which are far more often a record or a catalogue than a launcher.
	inData     = []clue{(*page).startsByKey, (*page).runsImage, (*page).housesByPacker}
	besideCode = []clue{(*page).startsUnread, (*page).passesFlag, (*page).holdsSetting}
	passedOver = []clue{(*page).startsUnread, (*page).importsSDK, (*page).writesGraveSetting, (*page).housesByNspawn}
)

func (p *page) first(clues []clue) (analyzers.Sign, bool) {
	mentions := p.mentions()
	for _, judge := range clues {
		for _, each := range mentions {
			if why := judge(p, each); why != nil {
				return analyzers.Sign{Offset: each.start, Reason: *why}, true
			}
		}
	}
	return analyzers.Sign{Reason: flaw.TooManyAgentMentions, Peripheral: true}, len(mentions) >= maxMentions
}
