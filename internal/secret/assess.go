package secret

import (
	"crypto/sha256"
	"encoding/hex"
	"math/bits"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var (
	// referenceMarks show that a value is filled in from elsewhere.
	referenceMarks = []string{"${", "$(", "{{", "{env:", "{file:", "op://", "vault:", "openshell:resolve:", "ENC[", "%(", "...", "…", "***"}
	// sampleMarks are long enough never to turn up in a random token.
	sampleMarks = []string{"example", "xxxxxx", "000000", "placeholder", "redacted", "abcdefg", "abc-def1", "1234567", "openshell-resolve", "changeme",
		// The published keys of the Azure Storage and Cosmos DB emulators, and those for testing reCAPTCHA, start so.
		"eby8vdm02xno", "c2y6yjdjf5/r", "6leixactaaaaa"}
	placeholderWords = strings.Fields(`your yours my here dummy fake sample todo tbd xxx xxxx xxxxx replace insert paste
		enter put change unset unused none null nil empty not notset mock stub foo bar optional required`)
	// settingValues are what a switch or mode with a credential's name is set to.
	settingValues = strings.Fields("true false yes no on off 0 1 read write inherit auto deny allow mask ask env file")
	stockWords    = strings.Fields(`postgres postgresql mysql mariadb mongo redis minio minioadmin rabbitmq guest root admin
		password passw0rd pass secret test testing dev development local demo default insecure supersecret ci`)
)

// IsPlaceholder reports whether a value is empty, a reference or a stand-in.
func IsPlaceholder(value string) bool {
	value = strings.TrimSpace(value)
	if value == "" || strings.ContainsAny(value[:1], "$<[{%`") || isPath(value) || isSample(value) {
		return true
	}
	if slices.Contains(settingValues, strings.ToLower(value)) || has.Any(value, referenceMarks...) {
		return true
	}
	if looksRandom(value) {
		return false
	}
	isVariableName := value == strings.ToUpper(value) && strings.Contains(value, "_")
	return isVariableName || slices.ContainsFunc(splitWords(value), among(placeholderWords))
}

func isPath(value string) bool {
	return has.AnyPrefix(value, "./", "~/") ||
		value[0] == '/' && (value == strings.ToLower(value) || strings.Contains(value, ".") || strings.HasPrefix(value, "/Users/"))
}

func isSample(value string) bool {
	return has.Any(strings.ToLower(value), sampleMarks...) || isPublicJWT(value)
}

// What a value is called that has no shape of its own.
const (
	namedCredential = "credential"
	namedPassword   = "password"
	passwordInURL   = "password in a URL"
)

// PrivateKey is what a key in PEM form is called.
const PrivateKey = "private key"

// Found is a credential with its value, which must not outlive analysis.
type Found struct {
	Value    string
	What     string
	Strength fact.Strength
}

// Assess judges the value of a named variable, key or header.
func Assess(name, value string) (Found, bool) {
	if matches := Find(value); len(matches) > 0 {
		return Found{Value: value[matches[0].Start:matches[0].End], What: matches[0].What, Strength: fact.SecretCertain}, true
	}
	for start, end := range userInfos(value) {
		if _, password, _ := strings.Cut(value[start:end], ":"); password != "" {
			return assessChosen(passwordInURL, password)
		}
	}
	if !IsCredentialName(name) || strings.Contains(value, "://") || isFingerprint(name, value) {
		return Found{}, false
	}
	if value = withoutScheme(value); isHint(name, value) || isPublicValue(value) || isPattern(value) {
		return Found{}, false
	}
	if isPasswordName(name) {
		return assessChosen(namedPassword, value)
	}
	if isRate(value) {
		return Found{}, false
	}
	found, ok := assessChosen(namedCredential, value)
	// A plain word under a key's name, such as "ollama", fills a required field.
	return found, ok && (found.Strength != fact.SecretStock || len(splitWords(value)) > 1)
}

// isPattern recognises an anchored regular expression between slashes, for which "PAT" is short too.
func isPattern(value string) bool {
	return strings.HasPrefix(value, "/^") && strings.HasSuffix(value, "/")
}

// isRate recognises a limit such as "50/minute".
func isRate(value string) bool {
	count, unit, _ := strings.Cut(value, "/")
	return strings.Trim(count, "0123456789") == "" && has.Field("s sec second m min minute h hour d day", unit)
}

func withoutScheme(value string) string {
	if scheme, rest, _ := strings.Cut(value, " "); slices.Contains([]string{"bearer", "basic", "token"}, strings.ToLower(scheme)) {
		return rest
	}
	return value
}

func assessChosen(what, value string) (Found, bool) {
	found := Found{Value: value, What: what, Strength: fact.SecretStock}
	switch {
	case IsPlaceholder(value):
		return Found{}, false
	case looksRandom(value):
		found.Strength = fact.SecretCertain
	case !isGuessable(value):
		found.Strength = fact.SecretLikely
	}
	return found, true
}

// IsDistinctive reports whether a secret can be masked wherever it occurs. A plain word, a flag or a
// path cannot: a target could blind a rule by declaring one to be its password.
func IsDistinctive(value string) bool {
	return !IsPlaceholder(value) && (looksRandom(value) || !isGuessable(value)) && value[0] != '-' && !has.Any(value, " ", "/.")
}

// isGuessable reports whether a password is of the kind that development stacks ship with.
func isGuessable(value string) bool {
	const minLength, minClasses = 8, 3
	var classes byteClass
	for i := range len(value) {
		if class := byteClasses[value[i]]; class == 0 {
			classes |= tokenPunctuation
		} else {
			classes |= class &^ namePunctuation
		}
	}
	isStock := func(word string) bool { return slices.Contains(stockWords, strings.TrimRight(word, "0123456789")) }
	return len(value) < minLength || bits.OnesCount8(uint8(classes)) < minClasses || slices.ContainsFunc(splitWords(value), isStock)
}

// Fact returns the finding as a fact, which holds a digest at most.
func (f Found) Fact(name string, origin fact.Origin) *fact.Secret {
	found := &fact.Secret{Origin: origin, What: f.What, Name: name, Strength: f.Strength, ByName: f.What == namedCredential || f.What == namedPassword}
	if f.Strength == fact.SecretCertain {
		sum := sha256.Sum256([]byte(f.Value))
		found.Digest = hex.EncodeToString(sum[:8])
	}
	// It is masked all the same, and keeps its digest.
	if f.opensNothing(name) {
		found.Strength = fact.SecretStock
	}
	return found
}

func (f Found) opensNothing(name string) bool {
	if f.Strength == fact.SecretCertain {
		return f.What == PrivateKey && hasTypedWord(f.Value) || f.What != PrivateKey && isTyped(f.Value) || f.What == namedCredential && (isPhrase(f.Value) || encodesHint(f.Value)) || isBrowserKey(name, f.What)
	}
	if f.What == namedPassword && isCountedWord(f.Value) {
		return true
	}
	// No provider issues a token with a space in it.
	return f.What == namedCredential && strings.Contains(f.Value, " ") && !isSelfIssued(name)
}

// isCountedWord recognises what is typed to get past a password rule, as "Developer123!" is.
func isCountedWord(value string) bool {
	word, isCounted := strings.CutSuffix(strings.TrimRight(value, "456!"), "123")
	return isCounted && len(splitWords(word)) == 1 && !strings.ContainsAny(word, "0123456789")
}

// StrengthInSample rates a secret that stands in a test or a sample.
func StrengthInSample(found *fact.Secret) fact.Strength {
	switch {
	case found.Strength == fact.SecretLikely, found.What == namedPassword, found.What == namedCredential && isPasswordName(found.Name):
		return fact.SecretStock
	case found.What == PrivateKey, found.What == passwordInURL, found.ByName && isSelfIssued(found.Name):
		return fact.SecretSample
	}
	return found.Strength
}

// In returns the credential that a match marks in its text.
func (m Match) In(text string) Found {
	return Found{Value: text[m.Start:m.End], What: m.What, Strength: fact.SecretCertain}
}
