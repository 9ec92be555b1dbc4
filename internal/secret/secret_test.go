package secret

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

var shapedKinds = []secrettest.Kind{
	secrettest.GitHub, secrettest.Anthropic, secrettest.ClaudeAccess, secrettest.AWSKeyID, secrettest.PrivateKey,
}

func TestFindMarksExactlyTheToken(t *testing.T) {
	for _, kind := range shapedKinds {
		for _, frame := range []string{"@", "use @ now", `{"a":"push\n@"}`, "A=@\n", "https://x:@@example.com", "(@)", "--key=@"} {
			for seed := range 200 {
				token := secrettest.Token(kind, strconv.Itoa(seed))
				text := strings.Replace(frame, "@", token, 1)
				matches := Find(text)
				if len(matches) == 0 && kind == secrettest.AWSKeyID && entropy(token) <= 3 {
					continue
				}
				if len(matches) != 1 || !strings.HasPrefix(token, text[matches[0].Start:matches[0].End]) || secrettest.Leaks(Redact(text), token) {
					t.Fatalf("%s in %q: got %+v", kind, text, matches)
				}
			}
		}
	}
}

func TestFindTakesARandomValueOnlyUnderACredentialName(t *testing.T) {
	value := secrettest.Token(secrettest.Opaque, "")
	for frame, want := range map[string]int{
		"AWS_SECRET_ACCESS_KEY=@": 1, `"apiKey": "@"`: 1, `x\nexport DB_PASSWORD=\"@\"`: 1, "Authorization: Bearer @": 1, "--token @": 1,
		"CHECKSUM=@": 0, "JWT_PUBLIC_KEY=@": 0, "GPG_KEY=@": 0, "the token @": 0, `"key": "@"`: 0,
	} {
		if got := Find(strings.Replace(frame, "@", value, 1)); len(got) != want {
			t.Errorf("%s: got %+v", frame, got)
		}
	}
}

func TestAssess(t *testing.T) {
	random := secrettest.Token(secrettest.Opaque, "")
	for assignment, want := range map[string]fact.Strength{
		"TOKEN=" + random: fact.SecretCertain,
		"DATABASE_URL=postgres://app:" + random + "@db/app": fact.SecretCertain,
		"DB_PASSWORD=Winter" + "2031!":                      fact.SecretLikely,
		"POSTGRES_PASSWORD=postgres":                        fact.SecretStock,
		"JWT_SECRET=dev-secret":                             fact.SecretStock,
		"OPENAI_API_KEY=ollama":                             "",
		"API_KEY=<paste-yours-here>":                        "",
		"API_KEY=your-api-key-here":                         "",
		"Authorization=Bearer sk-dummy":                     "",
		"Authorization=Bearer ${TOKEN}":                     "",
		"GITHUB_TOKEN=ghp_" + strings.Repeat("x", 36):       "",
		"MAX_THINKING_TOKENS=8000":                          "",
		"PASSWORD_FILE=/run/secrets/db":                     "",
		"PASSWORD=":                                         "",
	} {
		name, value, _ := strings.Cut(assignment, "=")
		if found, ok := Assess(name, value); ok != (want != "") || ok && found.Strength != want {
			t.Errorf("%s: got %q %v, want %q", assignment, found.Strength, ok, want)
		}
	}
}

func TestOnlyUnguessableValuesGetADigest(t *testing.T) {
	weak, _ := Assess("PASSWORD", "Winter"+"2031!")
	strong, _ := Assess("PASSWORD", secrettest.Token(secrettest.Opaque, ""))
	if weak.Fact("", fact.Origin{}).Digest != "" || strong.Fact("", fact.Origin{}).Digest == "" {
		t.Error("a digest must be given exactly for a random value")
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"DB_PASSWORD: hunter2":                  "DB_PASSWORD: [redacted]",
		`{"password": "two words", "a": 1}`:     `{"password": "[redacted]", "a": 1}`,
		"mysql --password hunter2 db":           "mysql --password [redacted] db",
		"https://bob:hunter2@example.com/x":     "https://bob:[redacted]@example.com/x",
		"https://example.com/?token=abc9&v=1":   "https://example.com/?token=[redacted]&v=1",
		`-H "Authorization: Bearer abc9" url`:   `-H "Authorization: Bearer [redacted]" url`,
		"GITHUB_TOKEN=${GITHUB_TOKEN}":          "GITHUB_TOKEN=${GITHUB_TOKEN}",
		"id-token: write":                       "id-token: write",
		"~/.aws/credentials:/root/.aws/c:ro":    "~/.aws/credentials:/root/.aws/c:ro",
		"- /var/run/docker.sock:/run/engine:ro": "- /var/run/docker.sock:/run/engine:ro",
	} {
		if got := Redact(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRedactLineHidesUnnamedValuesButNotDigests(t *testing.T) {
	digest := "image: a@sha256:" + strings.Repeat("9f2c1a7b", 8)
	for line, want := range map[string]string{
		`  "` + secrettest.Token(secrettest.Opaque, "") + `",`: `  "[redacted]",`,
		"value: hunter2":                         "value: [redacted]",
		digest:                                   digest,
		`"dangerouslyAllowAllUnixSockets": true`: `"dangerouslyAllowAllUnixSockets": true`,
	} {
		if got := RedactLine(line, []string{"hunter2"}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("export A=", " # note")
	f.Add(`{"text":"`, `"}`)
	token := secrettest.Token(secrettest.GitHub, "")
	f.Fuzz(func(t *testing.T, before, after string) {
		if secrettest.Leaks(before+after, token) {
			t.Skip("the surroundings repeat the token")
		}
		if text := before + " " + token + " " + after; secrettest.Leaks(Redact(text), token) || secrettest.Leaks(RedactLine(text, nil), token) {
			t.Errorf("%q leaks", text)
		}
	})
}

func TestShortenedShowsNoPartOfAToken(t *testing.T) {
	token := secrettest.Token(secrettest.GitHub, "")
	for most := range len(token) {
		if got := Shortened("use "+token+" "+strings.Repeat("é", 50), most); strings.Contains(got, token[:5]) || len(got) > most+len("…") || !utf8.ValidString(got) {
			t.Errorf("at %d: %q", most, got)
		}
	}
}

func TestShortenedRecognisesAKeyThatEndsFarPastTheCut(t *testing.T) {
	header, body, _ := strings.Cut(secrettest.Token(secrettest.PrivateKey, ""), "\n")
	line, _, _ := strings.Cut(body, "\n")
	if got := Shortened(header+"\n"+strings.Repeat(line+"\n", 50)+body, 80); strings.Contains(got, line[:8]) {
		t.Errorf("got %q", got)
	}
}
