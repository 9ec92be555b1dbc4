package transcripts

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A place is where a program records what passes through it.
type place struct {
	agent fact.AgentName
	knowledge.Records
}

var shellHistories = place{Records: knowledge.Records{Hold: knowledge.Notes, Globs: knowledge.List(`.bash_history .zsh_history .zhistory .histfile .sh_history .ash_history
	.local/share/powershell/PSReadLine/*_history.txt AppData/Roaming/Microsoft/Windows/PowerShell/PSReadLine/*_history.txt
	.local/share/fish/fish_history .python_history .node_repl_history .psql_history .mysql_history .sqlite_history .rediscli_history`)}}

func placesIn(where knowledge.RecordPlace) (places []place) {
	for _, agent := range knowledge.Agents {
		for _, records := range agent.Records {
			if records.In == knowledge.MovedHome {
				records.Home = "."
			}
			if records.In == where {
				places = append(places, place{agent.Name, records})
			}
		}
	}
	if where == knowledge.OwnHome {
		places = append(places, shellHistories)
	}
	return places
}

// A pattern is one glob of a place.
type pattern struct {
	*place
	// glob is for the end of a path, and below is its part within the agent's home.
	glob, below string
}

func patternsOf(where ...knowledge.RecordPlace) []pattern {
	var patterns []pattern
	for _, start := range where {
		for _, each := range placesIn(start) {
			for _, below := range each.Globs {
				patterns = append(patterns, pattern{place: &each, glob: path.Join(each.Home, below), below: below})
			}
		}
	}
	return patterns
}

func globsOf(patterns []pattern) []string {
	globs := make([]string, len(patterns))
	for i, each := range patterns {
		globs[i] = each.glob
	}
	return globs
}

// HomePaths returns globs for the records that a home may hold, relative to it.
func HomePaths() []string {
	globs := globsOf(patternsOf(knowledge.OwnHome))
	for _, glob := range globsOf(patternsOf(knowledge.EditorDir)) {
		globs = append(globs, ".vscode-server/data/User/"+glob)
		for _, dir := range knowledge.ApplicationDirs {
			globs = append(globs, dir+"/*/User/"+glob)
		}
	}
	return globs
}

// MovedPaths returns globs for the records that give away a moved home, relative to it.
func MovedPaths() []string { return globsOf(patternsOf(knowledge.MovedHome)) }

// A record is a file in one of the places.
type record struct {
	*place
	name string
	// homeDir is the agent's home, if it has one, and area the entry there that holds the file.
	homeDir, area string
}

func locate(patterns []pattern, name string) (record, bool) {
	for _, each := range patterns {
		if !strings.Contains(name, each.Home) {
			continue
		}
		if dir, matches := analyzers.MatchEnd(each.glob, name); matches {
			entry, _, _ := strings.Cut(each.below, "/")
			found := record{place: each.place, name: name, area: path.Join(dir, each.Home, entry)}
			if each.Home != "" {
				found.homeDir = path.Join(dir, each.Home)
			}
			return found, true
		}
	}
	return record{}, false
}
