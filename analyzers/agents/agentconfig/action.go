package agentconfig

import "github.com/bulkhead-lint/bulkhead/internal/fact"

// An Action is a published GitHub action that runs a coding agent.
type Action struct {
	// Names leave out the owner, so that a fork is read like its original.
	Names []string
	// ChecksActor marks an action that refuses whoever has no write access, unless an opener says otherwise.
	ChecksActor bool
	Openers     []Opener
	// RestoresSettings marks an action that takes the agent's settings from the base branch of a pull request.
	RestoresSettings bool

	// The remaining fields name inputs.
	Prompts []string
	Keys    []ActionKey
	// Configuration is text that the agent can read, with any secret that is pasted into it.
	Configuration []string
	Switches      []Switch
	Packages      []string
	// Version chooses the release of the agent, which is the newest without it.
	Version string
}

// An Opener is an input that lists further accounts that may start the agent.
type Opener struct {
	Input string
	// Needs is an input without which it is ignored.
	Needs string
}

// PublicLog is an input that puts the session where anyone can read it.
func PublicLog(input Key) Switch {
	return Switch{Key: input, Weak: "true", Guard: fact.PrivateSessions, OnlyWeak: true}
}

// An ActionKey is an input that takes a credential, with the variable that the agent finds it in.
type ActionKey struct{ Input, Variable string }
