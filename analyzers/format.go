// Package analyzers is the contract between the engine and the packages below
// it, each of which reads one format: a file in, facts out, with that format's
// defaults. An analyzer never judges, and reaches the target only through a Context.
package analyzers

import (
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A Format says which files an analyzer reads, and how. It sets Analyze or
// AnalyzeGroup; one that is only ever embedded sets neither.
type Format struct {
	Name fact.Format
	// Paths are globs for the end of a path, so that ".claude/settings.json"
	// matches at any depth. A leading "/" anchors one at the root.
	Paths []string
	// Candidates are globs, or NoExtension, for files that Sniff is asked about
	// when no format takes them by path. The first format to say yes reads the file.
	Candidates []string
	// Sniff sees a text file, or the start of one past MaxFileSize. It runs on every
	// candidate in a tree, so it looks for marker strings before it parses anything.
	Sniff func(text string) bool
	// Cues, if set, spare Sniff the files that have none of them, in either case. One pass over a file finds those
	// of all formats. Each is AgentCue, or ASCII on one line; one shorter than has.ShortestWord spares nothing.
	Cues []string
	// Streamed leaves File.Text empty: the analyzer reads through Context.Tree, whatever the size.
	Streamed bool
	// OfAgent marks an agent's own files, which are also read where a script writes one.
	OfAgent bool

	Analyze func(*Context, *File)
	// AnalyzeGroup reads files that only have meaning together, in path order.
	AnalyzeGroup func(*Context, []*File)
	// Group returns the key that such files share. Without it they all go together.
	Group func(*File) string
	// Embed adds to another format's subject what a text in this format says.
	Embed func(*Context, *fact.Subject, *doc.Source)
	// EmbedNode does the same for a value that is already parsed.
	EmbedNode func(*Context, *fact.Subject, *doc.Node)
}

// NoExtension is the candidate glob for files such as "run-agent".
const NoExtension = "<no extension>"

// A Program reads the command line of an executable wherever a command stands.
type Program struct {
	// Names are base names: "docker", "claude".
	Names []string
	// Read adds facts to the subject that runs the command, or makes a subject for what the command starts.
	Read func(*Context, *fact.Subject, Invocation)
	// ReadAll takes the place of Read for a program whose commands build on one another. It gets those of a script at its end.
	ReadAll func(*Context, []Invocation)
}

// Setting is what surrounds a command.
type Setting struct {
	// Dir is the working directory, relative to the target's root.
	Dir   string
	Phase fact.Phase
	// Variables are values that the format gives the command, such as
	// CLAUDE_PROJECT_DIR. Paths in them are spelt as a fact.Path.
	Variables map[string]string
	// InGuest, if set, returns the fact.Path of the script that was copied or mounted to a path in the guest.
	InGuest func(path string) (string, bool)
}

// Invocation is a command given as words. Words[0] is the program.
type Invocation struct {
	Words []shell.Word
	// AsRoot is set behind sudo or doas, unless they name another user.
	AsRoot bool
	// Printed marks a command whose output goes where the script's does, such as into a job's log.
	Printed bool
	// Condition says when the command runs, where its words do not.
	Condition string
	// Fed are the files of the host that it gets on its standard input.
	Fed []fact.Path
	// Then are further commands, which run after it as those of one script do.
	Then [][]shell.Word
	Setting
	Surroundings
}

// Surroundings are what the interpreter tells the reader of a sandbox's command line.
type Surroundings struct {
	Files Opener
	Stdin shell.Word
	// Reads are the files of its redirections.
	Reads []shell.Word
	// IsCleared is set behind a wrapper that empties the environment.
	IsCleared bool
	// Exported holds the variables that the script has exported so far.
	Exported map[string]shell.Word
}

// An Opener finds what a program is given, in the target or among what the script wrote. It returns nil for what it does not find.
type Opener interface {
	Open(file shell.Word, format fact.Format) *doc.Source
	OpenText(text shell.Word, format fact.Format) *doc.Source
}

// Script is a command given as shell text.
type Script struct {
	Source *doc.Source
	Setting
}

// An Interpreter reads commands. There is one, so that every command string gets the same treatment.
type Interpreter interface {
	Script(*Context, *fact.Subject, Script)
	Command(*Context, *fact.Subject, Invocation)
}
