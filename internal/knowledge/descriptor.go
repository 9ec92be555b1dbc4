package knowledge

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// List splits a list that is written with spaces.
func List(entries string) []string { return strings.Fields(entries) }

// ApplicationDirs are where desktop programs keep their settings in a home: on Linux, macOS and Windows.
var ApplicationDirs = []string{".config", "Library/Application Support", "AppData/Roaming"}

// Agent is what is known of one coding agent, apart from how its settings are read. Only Name and Title are required.
type Agent struct {
	Name  fact.AgentName
	Title string
	// Programs are executables whose name alone shows the agent. Other products use the names of SharedPrograms too.
	Programs, SharedPrograms []string
	// Starts are first arguments that put it to work.
	Starts []string
	// Packages install it from npm or PyPI, Installers are its install scripts without their scheme, and Extensions bring it to an editor.
	Packages, Installers, Extensions []string
	// Libraries are the packages of its SDK, each as "registry:name".
	Libraries []string
	// Marks are words in a workload's or image's name. Words that other products share are left out.
	Marks []string

	// Homes are its state directories, and HomeFiles globs for its other settings, below a user's home.
	Homes, HomeFiles []string
	// ProjectDirs hold a project's settings, beside directories that are named like its Homes.
	ProjectDirs []string
	// ManagedDirs hold what an administrator imposes, from the root of a machine.
	ManagedDirs []string
	// UserSettings is the file in a home that decides what its sandbox allows.
	UserSettings string
	// StopsOnBadFlags marks one that does not start when it refuses a setting on its command line.
	StopsOnBadFlags bool
	// ReleasesDir is where its installer keeps each release in a home, under the version's number.
	ReleasesDir string
	// PluginMarker is the entry that makes a directory one of its plugins.
	PluginMarker string

	Environment  Environment
	Instructions []Instructions
	// Stores are the paths in a home that give its login away when they are shared, the more specific first.
	Stores  []CredentialStore
	Logins  []Login
	Records []Records
	Signs   Signs
	SDK     SDK
}

// Environment lists the variables that bear on an agent.
type Environment struct {
	// Prefixes start the variables that only the agent reads.
	Prefixes []string
	// ModelKeys, Endpoints and Trusting are globs. They hold the model's key, redirect its traffic, and trust a folder.
	ModelKeys, Endpoints, Trusting []string
	// Steering change its shell, sandbox or instructions, and Moving where it finds some of its settings.
	Steering, Moving []string
	Mover            Mover
	Switches         []VariableSwitch
}

// A Mover is the variable that moves an agent's directory, with the name that this has in a home.
type Mover struct{ Variable, Home string }

// A VariableSwitch turns a safeguard off with any of some values.
type VariableSwitch struct {
	Names, Values []string
	Guard         fact.GuardName
}

func (e *Environment) add(other Environment) {
	e.ModelKeys, e.Endpoints, e.Trusting = append(e.ModelKeys, other.ModelKeys...), append(e.Endpoints, other.Endpoints...), append(e.Trusting, other.Trusting...)
	e.Steering, e.Switches, e.Prefixes = append(e.Steering, other.Steering...), append(e.Switches, other.Switches...), append(e.Prefixes, other.Prefixes...)
	if e.Moving = append(e.Moving, other.Moving...); other.Mover.Variable != "" {
		e.Moving = append(e.Moving, other.Mover.Variable)
	}
}

// InstructionRole is what an agent does with a file beyond reading it.
type InstructionRole int

// The roles.
const (
	Prose    InstructionRole = iota // nothing
	Memory                          // follows its @path imports
	Skill                           // approves its allowed-tools, runs its hooks and inline shell, attaches its @path files
	Subagent                        // takes a permission mode, hooks and servers from it
	Modes                           // takes the tool groups of its modes from it
)

// Instructions are files that an agent treats alike. Their globs match the end of a path.
type Instructions struct {
	Role  InstructionRole
	Globs []string
	// FrontMatter is the format of settings that their front matter has, if any.
	FrontMatter fact.Format
}

// LoginForm says where in a file the credential is.
type LoginForm int

// The forms of a login.
const (
	NamedInJSON LoginForm = iota // under Keys, or else under any key that is named as a credential
	NamedInYAML
	EveryValue // of a JSON object
	WholeFile
)

// A Login is a file in which an agent keeps a credential.
type Login struct {
	// Paths are globs below a home, and What is a noun phrase.
	Paths []string
	What  string
	Form  LoginForm
	Keys  string
	// Home is the state directory of which the login is the surest sign.
	Home string
	// Marks recognise a copy anywhere. Each is strings, with spaces between them, that all occur in one.
	Marks []string
	// ForServers marks the logins of MCP servers, which open more than a model.
	ForServers bool
}

// Content is what records hold, as a plural noun.
type Content string

// The contents of records.
const (
	Sessions  Content = "transcripts"
	Snapshots Content = "shell snapshots"
	Edits     Content = "file snapshots"
	// Worktrees are measured and not searched. Their globs match the `.git` file of each.
	Worktrees Content = "worktrees"
	// Notes are searched and not called leftovers, because a project may keep its own under the same name.
	Notes Content = "notes"
)

// RecordPlace says where the globs of records start.
type RecordPlace int

// The places of records.
const (
	OwnHome   RecordPlace = iota // at Home, or anywhere without one
	EditorDir                    // in the user directory of VS Code or one of its forks
	MovedHome                    // in a home that a variable has moved, which they give away
)

// Records are where an agent keeps what passes through it. The first match counts.
type Records struct {
	In    RecordPlace
	Home  string
	Hold  Content
	Globs []string
}

// Signs show an agent in a file that is not understood.
type Signs struct {
	// Names show it wherever they stand in a name. That of a model, such as "claude", also names what only calls an API.
	Names []string
	// Flags are those that only agents take.
	Flags []string
	// SDKs are modules as an import spells them. SDKTypes stand for one whose module has too common a name.
	SDKs, SDKTypes []string
	// Settings end the paths of its settings. Keys decide what it may do, and Modes are values of theirs that no other product has.
	Settings, Keys, Modes []string
}

func (s *Signs) add(other Signs) {
	s.Names, s.Flags = append(s.Names, other.Names...), append(s.Flags, other.Flags...)
	s.SDKs, s.SDKTypes = append(s.SDKs, other.SDKs...), append(s.SDKTypes, other.SDKTypes...)
	s.Settings, s.Keys, s.Modes = append(s.Settings, other.Settings...), append(s.Keys, other.Keys...), append(s.Modes, other.Modes...)
}
