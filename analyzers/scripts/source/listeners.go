package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const (
	// These name a handler of chat messages or of requests, or the call that registers one.
	chatHandlers    = "on_message MessageHandler CommandHandler message_handler onText AddHandler RegisterHandler message event on hears command slash_command"
	requestHandlers = "post Post POST route api_route HandleFunc fetch do_POST"
)

// handlerOf returns the message or request that leads to a call, in a file that shows no check of who sent it, and the first line of its handler.
func (r *Reading) handlerOf(call *code.Call) (*fact.Trigger, string) {
	for caller := range call.Callers() {
		names := []string{caller.Name}
		for _, registrar := range caller.Registrars {
			if !has.AnyPrefix(registrar.Name, "click.", "typer.", "commander.", "process.") {
				names = append(names, registrar.Method())
			}
		}
		isAmong := func(list string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return has.Field(list, name) })
		}
		head, _, _ := strings.Cut(r.Text()[caller.Start:caller.End], "\n")
		trigger := &fact.Trigger{Origin: fact.Origin{At: r.Position(syntax.Span{Start: caller.Start, End: caller.Start + len(head)}), State: fact.Implied, Fix: remedy.CheckSender}, Gate: fact.GateRelayed}
		switch {
		case isAmong(chatHandlers):
			trigger.Event = r.audience().chat
			// Only its own members can write in a Slack workspace.
			if trigger.Event != "Slack message" {
				trigger.Gate = fact.GateNone
			}
		case isAmong(requestHandlers):
			trigger.Event = r.audience().web
		}
		if trigger.Event != "" {
			return trigger, head
		}
	}
	return nil, ""
}

// An audience names the events that a file takes from whoever sends them.
type audience struct{ chat, web string }

func (r *Reading) audience() audience {
	if r.heard != nil {
		return *r.heard
	}
	r.heard = &audience{}
	if mayCheckSender(r.Text()) {
		return audience{}
	}
	r.heard.chat = r.chatOfImports()
	// A file that only holds routes may be guarded by the one that serves them.
	if has.Any(r.Text(), ".listen(", "ListenAndServe(", `.Run(":`, `.Start(":`, `.Listen(":`, `"0.0.0.0"`, "'0.0.0.0'", "@cloudflare/") && !has.Any(r.Text(), "127.0.0.1", `"localhost"`, "'localhost'") {
		r.heard.web = "HTTP request"
	}
	return *r.heard
}

func (r *Reading) chatOfImports() (event string) {
	for _, each := range r.Imports {
		event = cmp.Or(chatEventOf(each.Module), event)
	}
	return event
}

// chatEventOf returns the event of the chat library that a text names, or "".
func chatEventOf(text string) string {
	switch text = strings.ToLower(text); {
	case strings.Contains(text, "discord"):
		return "Discord message"
	case has.Any(text, "telegra", "telebot", "grammy", "aiogram"):
		return "Telegram message"
	case has.Any(text, "slack_bolt", "slack-bolt", "@slack/bolt"):
		return "Slack message"
	}
	return ""
}
