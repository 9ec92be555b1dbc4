package secret

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func jwt(algorithm, claims, signature string) string {
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	return encode(`{"alg":"`+algorithm+`","typ":"JWT"}`) + "." + encode(claims) + "." + signature
}

func TestPublicValuesAreNoCredentials(t *testing.T) {
	signature := base64.RawURLEncoding.EncodeToString([]byte("a signature of thirty-two bytes!"))
	hex := strings.Repeat("9F3A71C4E2", 2) + strings.Repeat("B85D06A7C1", 2)
	for _, test := range []struct {
		about, name, value string
		isLive             bool
	}{
		{"signed", "TOKEN", jwt("HS256", `{"sub":"u-4821","scope":"deploy"}`, signature), true},
		{"service role", "TOKEN", jwt("HS256", `{"iss":"supabase","role":"service_role"}`, signature), true},
		{"numeric subject", "TOKEN", jwt("HS256", `{"sub":4821,"scope":"deploy"}`, signature), true},
		{"unsigned", "TOKEN", jwt("none", `{"user":"admin","role":"admin"}`, ""), false},
		{"words for its parts", "Authorization", "Bearer " + strings.Split(jwt("HS256", "", ""), ".")[0] + ".payload.signature", false},
		{"test chain", "DEPLOYER_PRIVATE_KEY", "0x4f3edf983ac6" + strings.ToLower(hex+hex[:12]), false},
		{"tutorial", "Authorization", "Bearer " + jwt("HS256", `{"sub":"1234567890","name":"John Doe"}`, signature), false},
		{"anonymous role", "TOKEN", jwt("HS256", `{"iss":"supabase","role":"anon"}`, signature), false},
		{"fingerprint", "NODE_KEY", hex, false},
		{"upper-case API key", "SHOP_API_KEY", hex, true},
		{"experiment", "experiment_key", strings.ToLower(hex), false},
		{"emulator", "STORAGE_SECRET", "Eby8vdM02xNO" + signature, false},
		{"test key", "RECAPTCHA_SECRET_KEY", "6LeIxAcTAAAAA" + signature, false},
		{"worded password", "DB_PASSWORD", "MySecure" + "Password123!", false},
	} {
		found, _ := Assess(test.name, test.value)
		inText := len(Find(test.name+": "+test.value+"\n")) > 0
		if byName := found.Strength == fact.SecretCertain; byName != test.isLive || inText != test.isLive {
			t.Errorf("%s: live by name %t and in text %t, want %t", test.about, byName, inText, test.isLive)
		}
	}
}

func TestCodeAndLimitsAreNoCredentials(t *testing.T) {
	if found := Find("sshKey: document.getElementById('key')"); len(found) > 0 {
		t.Errorf("a call is taken for a credential: %v", found)
	}
	if found := Find("Token: agent.getCredGrant,"); len(found) > 0 {
		t.Errorf("a field is taken for a credential: %v", found)
	}
	if found, isSecret := Assess("THROTTLE_TOKEN_OBTAIN", "50/minute"); isSecret {
		t.Errorf("a rate is taken for a credential: %v", found)
	}
}

func TestRedactLeavesPermissionRules(t *testing.T) {
	const rules = "allowed-tools: Bash(pwd:*), Bash(ls:*)"
	if got := Redact(rules); got != rules {
		t.Errorf("Redact = %q", got)
	}
}

func TestAKeyWithAWordInItIsMadeUp(t *testing.T) {
	body := base64.StdEncoding.EncodeToString([]byte("the sixty-four bytes of a key that was generated for this test.."))
	for middle, want := range map[string]fact.Strength{"+mock+key+": fact.SecretStock, "xmockxkeyx": fact.SecretCertain} {
		found, _ := Assess("KEY", "-----BEGIN "+"PRIVATE KEY-----\n"+body[:40]+middle+body[40:]+"\n-----END PRIVATE KEY-----")
		if got := found.Fact("KEY", fact.Origin{}).Strength; got != want {
			t.Errorf("with %q it is %s, want %s", middle, got, want)
		}
	}
}

func TestEncodedWordsAreJudgedAsWords(t *testing.T) {
	for text, want := range map[string]fact.Strength{
		"test-key-change-in-production": fact.SecretStock, "my-user:correct-horse-battery": fact.SecretCertain, "harbour-lantern-orchid-meadow": fact.SecretCertain,
	} {
		found, _ := Assess("MASTER_KEY", base64.StdEncoding.EncodeToString([]byte(text)))
		if got := found.Fact("MASTER_KEY", fact.Origin{}).Strength; got != want {
			t.Errorf("the base64 of %q is %s, want %s", text, got, want)
		}
	}
}
