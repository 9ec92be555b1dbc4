package source

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A stray is a flag or a text that a launcher plainly states, and that could not be followed to its use.

const (
	seatbeltFormat   fact.Format = "seatbelt-profile"
	dockerfileFormat fact.Format = "dockerfile"

	// engineFlags are those of a container that few other programs have.
	engineFlags  = "--privileged --cap-add --security-opt --network=host --pid=host"
	mountOptions = "-v --volume --mount"
)

func (r *Reading) isRead(value *code.Data) bool {
	i := slices.IndexFunc(value.Pieces, code.Piece.IsWritten)
	if i < 0 {
		return true
	}
	_, isRead := r.conditions[r.Position(value.Pieces[i].Span).WholeLine()]
	return isRead
}

// strayFlags calls read for each piece of a command line whose flags went into no command.
func (r *Reading) strayFlags(read func(words []*code.Data)) {
	for _, fragment := range r.Fragments {
		_, isRead := r.conditions[r.Position(fragment.Span).WholeLine()]
		switch {
		case isRead || r.IsShort():
		case fragment.IsSet || nameHas(fragment.Name, listingWords):
			r.Lines = append(r.Lines, r.Position(fragment.Span))
		case !knowledge.IsTest(r.Path()) && nameHas(fragment.Name, holdingWords+" mounts volumes opts") && r.matters(fragment):
			if forms, _ := fragment.Forms(); !r.wasRead([][]*code.Data{forms[0].Arguments}) {
				read(forms[0].Arguments)
			}
		}
	}
}

func isEngineFragment(words []*code.Data) bool {
	for i, word := range words {
		name, _, _ := strings.Cut(word.Text(), "=")
		isMount := has.Field(mountOptions, name) && i+1 < len(words) && has.Any(words[i+1].Text(), ":/", ":$", "type=")
		if isMount || has.Field(engineFlags, name) || has.Field(engineFlags, word.Text()) {
			return strings.HasPrefix(words[0].Text(), "-")
		}
	}
	return false
}

// adoptEngineFlags gives stray flags to the container that the file starts, or else to one of which nothing more is known.
func (r *Reading) adoptEngineFlags() {
	var stray []*code.Data
	r.strayFlags(func(words []*code.Data) {
		if isEngineFragment(words) {
			stray = append(stray, words...)
			r.infer(words)
		}
	})
	stray = append(stray, r.strayMounts()...)
	if len(stray) == 0 {
		return
	}
	for _, command := range r.Commands {
		if first := command.Lines[0]; len(first) > 2 && isLauncher(first[0].Text) && has.Field("run create", first[1].Text) {
			command.Lines[0] = slices.Concat(first[:2], r.words(stray), first[2:])
			return
		}
	}
	agent, isNamed := r.agentOfFile()
	if !isNamed {
		agent, _ = knowledge.AgentOfName(code.Joined(stray[0].Span, stray, " ").Text())
	}
	at := code.TextAt(stray[0].Span, "")
	// A container that is only asked for a version is not judged by what its line leaves out.
	// With that flag first, it would count as a fixed command and so as no guest.
	r.add(nil, slices.Concat(line(at, "docker run"), stray, line(at, string(agent)+"${image} --debug --version")))
}

// strayMounts returns the flags for the records that describe a mount of something in the user's home.
func (r *Reading) strayMounts() (flags []*code.Data) {
	if knowledge.IsTest(r.Path()) || r.IsShort() || !has.Any(r.Text(), "mounts", "Mounts", "MOUNTS") || !has.Any(strings.ToLower(r.Text()), "docker", "podman") {
		return nil
	}
	r.walkHeld(isLoginPath, func(record *code.Data) {
		source, target := record.Get("source", "hostPath", "host"), record.Get("target", "containerPath", "destination", "container")
		if isInHome(source) && strings.HasPrefix(target.Text(), "/") && !r.isRead(target) {
			mode := ""
			if record.Get("readOnly", "ro").Text() == "true" || record.Get("mode").Text() == "ro" {
				mode = ":ro"
			}
			words := line(source, "--volume", code.Concat(source, source.Beside(":"), target, source.Beside(mode)))
			r.infer(words)
			flags = append(flags, words...)
		}
	})
	return flags
}

// infer notes some words as read, and what comes of them as less than certain.
func (r *Reading) infer(words []*code.Data) {
	for _, word := range r.words(words) {
		r.inferred[word.At.WholeLine()] = true
	}
}

// Strays reads what is left once the guests are declared, and returns the commands among it.
func (r *Reading) Strays(ctx *analyzers.Context, runner *fact.Subject) []*shell.Command {
	before := len(r.Commands)
	r.strayFlags(func(words []*code.Data) {
		if command := r.withUnknownProgram(words); isAgent(command[0].Text()) && r.looksLikeCommand(command, false) {
			r.infer(words)
			r.add(nil, r.inSomeGuest(command))
		}
	})
	if r.AnyText(mayHoldDocument) {
		r.walkHeld(isDocument, func(value *code.Data) {
			if value.Is(code.Text) && !r.isRead(value) {
				r.strayText(ctx, runner, value)
			}
		})
	}
	return r.Commands[before:]
}

// documentStarts begin a script or a Dockerfile.
var documentStarts = []string{"#!", "FROM ", "# syntax"}

func isDocument(text string) bool {
	return isProfile(text) || has.AnyPrefix(strings.TrimSpace(text), documentStarts...) || NamesSDK(text)
}

// mayHoldDocument spares going through the values of a source. Its own "#!" line is none of them.
func mayHoldDocument(source string) bool {
	return isProfile(source) || has.Any(strings.TrimPrefix(source, "#!"), documentStarts...) || NamesSDK(source)
}

// walkHeld visits all the parts of what the file offers or passes on, where that holds a string of some sort.
func (r *Reading) walkHeld(isWanted func(text string) bool, visit func(*code.Data)) {
	holds := r.Holding(isWanted)
	for _, holder := range slices.Concat(r.Offers, r.Calls) {
		if holds(holder) {
			forms, _ := holder.Forms()
			code.ObjectOf(holder.Span, append(forms[0].Arguments, forms[0].Keywords)...).Walk(visit)
		}
	}
}

func (r *Reading) strayText(ctx *analyzers.Context, runner *fact.Subject, value *code.Data) {
	switch text := strings.TrimSpace(value.Text()); {
	case isProfile(text) && strings.Contains(text, " default") && !has.AnyPrefix(text, "#", "//"):
		ctx.Embed(seatbeltFormat, runner, ctx.Sources.Word(r.word(value)))
	case r.Unasked || knowledge.IsTest(r.Path()):
	case isDockerfile(text) && r.Launches(text):
		ctx.Embed(dockerfileFormat, runner, ctx.Sources.Word(r.word(value)))
	case importsSDK(text):
		r.infer([]*code.Data{value})
		r.add(nil, r.inSomeGuest(inlineProgram(value)))
	case has.AnyPrefix(text, "#!/bin/", "#!/usr/bin/env bash") && r.Launches(text):
		r.add(nil, r.inSomeGuest(script(value)))
	}
}

func isProfile(text string) bool {
	return strings.Contains(text, "(version 1)") && len(text) > len("(version 1)\n")
}

func isDockerfile(text string) bool {
	return has.AnyPrefix(strings.TrimSpace(text), "FROM ", "# syntax") && strings.Contains(text, "\nRUN ")
}

// importsSDK reports whether a text is a program that uses an SDK whose options are read.
func importsSDK(text string) bool {
	return has.Any(text, "import ", "require(") && strings.Contains(text, "\n") && !strings.Contains(text, "```") && NamesSDK(text)
}

// NamesSDK reports whether a text has the name of an SDK whose options are read.
func NamesSDK(text string) bool {
	return slices.ContainsFunc(knowledge.Agents, func(agent knowledge.Agent) bool {
		return len(agent.SDK.Calls) > 0 && has.Any(text, agent.Signs.SDKs...)
	})
}

// inlineProgram runs a text in the language that its imports are written in.
func inlineProgram(text *code.Data) []*code.Data {
	if has.Any(text.Text(), `from "`, "from '", "require(", "import(") {
		return line(text, "node -e", text)
	}
	return line(text, "python -c", text)
}

// inSomeGuest puts a command in a container if the file has to do with any, since the host is then unlikely to be where it runs.
func (r *Reading) inSomeGuest(words []*code.Data) []*code.Data {
	if len(r.guests) > 0 || has.Any(strings.ToLower(r.Text()), "docker", "podman", "container", "e2b", "daytona", "import modal") {
		return append(line(code.TextAt(words[0].Span, ""), "docker exec ${container}"), words...)
	}
	return words
}
