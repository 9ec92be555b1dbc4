package secret

import (
	"strconv"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

func TestWhatIsNoLiveSecret(t *testing.T) {
	const none fact.Strength = ""
	random := secrettest.Token(secrettest.Opaque, "")
	for _, each := range []struct {
		name, value string
		want        fact.Strength
	}{
		{"CHAT_TOKEN", "спросите_у_@TeamAdmin", none},
		{"API_KEY", "你的API密钥-Key1", none},
		{"DB_PASSWORD", "Tu-Contraseña-Aquí", none},
		{"DB_PASSWORD", "Frühling-Tal-84", fact.SecretLikely},
		{"DB_PASSWORD", "FrühlingsÄpfel!", fact.SecretLikely},
		{"DEPLOY_TOKEN", "Ask Kim, floor 3", fact.SecretStock},
		{"API_KEY", "Votre-Cle-Ici", fact.SecretStock},
		{"JWT_SECRET", "Purple Walrus, floor 3", fact.SecretLikely},
		{"PAGER_BOT_TOKEN", "987654:pager-bot-token", none},
		{"SUITE_TOKEN", "ourLongSecretF0rTheSu1teRun", fact.SecretStock},
		{"SUITE_TOKEN", "secret" + "Q" + random, fact.SecretCertain},
		{"SUITE_TOKEN", "internal_service_secret_" + random[:20], fact.SecretCertain},
		{"TOKEN_SHA256", random, none},
		{"HMAC_SHA256_KEY", random, fact.SecretCertain},
		{"ANALYTICS_API_KEY", "phc_" + random, none},
		{"DEPLOY_KEY", "ssh-ed25519 AAAAC3NzaC1" + random, none},
		{"GH_TOKEN", "ghp_" + "zY9xW8vU7tS6rQ5pO4nM3lK2jI1hG0fE9dC8", fact.SecretStock},
		{"GH_TOKEN", "ghp_" + random[:18] + random[:18], fact.SecretStock},
		{"GH_TOKEN", "ghp_" + "Fake" + random[:32], fact.SecretStock},
		{"GH_TOKEN", "ghp_" + random[:36], fact.SecretCertain},
	} {
		got := none
		if found, isSecret := Assess(each.name, each.value); isSecret {
			got = found.Fact(each.name, fact.Origin{}).Strength
		}
		if got != each.want {
			t.Errorf("%s=%s is %q, want %q", each.name, each.value, got, each.want)
		}
	}
}

func TestChanceDoesNotPassForTyping(t *testing.T) {
	const tries = 5000
	for _, kind := range []secrettest.Kind{secrettest.GitHub, secrettest.Anthropic, secrettest.AWSKeyID} {
		for seed := range tries {
			if token := secrettest.Token(kind, strconv.Itoa(seed)); isTyped(token) || isPhrase(token) {
				t.Errorf("%s counts as typed by hand", token)
			}
		}
	}
}
