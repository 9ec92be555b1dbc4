package source

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const (
	// checkingWords show that a file may ask who is calling, as do sparedWords after "allowed", and rankWords in a test.
	checkingWords = "auth authorize authorized authorization unauthorized authenticate authenticated allowlist whitelist restricted signature hmac bearer"
	sparedWords   = "user users chat chats id ids channel channels sender senders role roles"
	rankWords     = "admin admins owner owners"
	// listNames are in the name of a list of allowed senders, with or without their underscore.
	listNames = "allowed_user allowed_chat allowed_id allowed_channel allowed_sender allowed_telegram allowed_discord allow_list whitelist " +
		"authorized_user authorized_chat authorized_id"
)

type senderPatterns struct{ compared, openIfEmpty, refusedIfEmpty *regexp.Regexp }

var senders = sync.OnceValue(func() senderPatterns {
	const id = `(?:author|user|from|sender|chat)[?!]?[._]?id\b`
	list := `[\w.?]*(?:` + strings.NewReplacer("_", "_?", " ", "|").Replace(listNames) + `)\w*`
	size := `(?:len\(` + list + `\)|` + list + `\??\.(?:length|size))`
	isEmpty := `(?:(?:not |!)` + list + `(?:\??\.(?:length|size))?|` + size + ` *===? *0)`
	return senderPatterns{
		compared: regexp.MustCompile(`(?i)` + id + `\)* *(?:[!=]=|(?:not )?in )|(?:includes|has|contains)\(.*` + id),
		openIfEmpty: regexp.MustCompile(`(?i)\bif \(?` + isEmpty + `[\s):{]*(?:(?:#|//).*\s*)*return (?:true|(?:await )?next\()|\breturn ` + isEmpty + ` (?:or|\|\|) |` +
			`\bif \(?(?:` + list + `|` + size + `(?: *> *0)?)(?: (?:and|&&) (?:!` + list + `|.* not in ` + list + `)|\) \{\s*if \(!` + list + `)`),
		refusedIfEmpty: regexp.MustCompile(`(?i)` + isEmpty + `.*(?:\n.*){0,3}?(?:raise |throw |exit\(|fatal|errorf\(|errors\.|missing)`),
	}
})

// mayCheckSender reports whether any line of code may ask who is calling.
func mayCheckSender(text string) bool {
	// The usual list of headers that CORS lets through checks nobody.
	for line := range strings.Lines(strings.ReplaceAll(text, "Content-Type, Authorization", "")) {
		if line = strings.TrimSpace(line); has.AnyPrefix(line, "#", "//", "/*", "* ") {
			continue
		}
		isTest := has.AnyPrefix(line, "if ", "if(", "elif ", "return ", "@") || has.Any(line, "==", "!=", "filter", "Filter", ".use(", "only", "Only")
		words := knowledge.WordsOf(line)
		for i, word := range words {
			if has.Field(checkingWords, word) || isTest && has.Field(rankWords, word) || i > 0 && words[i-1] == "allowed" && has.Field(sparedWords, word) {
				return true
			}
		}
		// A bot also compares a sender with itself.
		if isTest && !has.Any(strings.ToLower(line), "client.user", "bot.user", "self.user", "bot_user", "botuser", "state.user") && senders().compared.MatchString(line) {
			return true
		}
	}
	return false
}

// emptyList finds the test by which a list of allowed senders lets everyone in while it is empty, or the one that refuses to start so.
func emptyList(text string) (opens []int, isRefused bool) {
	joined := strings.NewReplacer("_", "")
	if !has.Any(joined.Replace(strings.ToLower(text)), strings.Fields(joined.Replace(listNames))...) {
		return nil, false
	}
	opens = senders().openIfEmpty.FindStringIndex(text)
	for _, at := range senders().refusedIfEmpty.FindAllStringIndex(text, -1) {
		isRefused = isRefused || opens == nil || at[0] < opens[0] || at[0] >= opens[1]
	}
	return opens, isRefused
}

// checksBeyondChannels reports whether a file may ask who is calling, and not only where.
func checksBeyondChannels(text string) bool {
	isOfChannels := func(line string) bool { return strings.Contains(strings.ToLower(line), "channel") }
	return mayCheckSender(strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), isOfChannels), "\n"))
}
