package secret

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// isPublicJWT reports whether a value is a JWT that opens nothing: one with no
// signature or only a word for its claims, the one from the tutorials, or a key that is made to be published.
func isPublicJWT(value string) bool {
	value = withoutScheme(value)
	if !strings.HasPrefix(value, "ey") || len(value) > maxToken {
		return false
	}
	const shortestClaims = 12
	encodedHeader, rest, _ := strings.Cut(value, ".")
	encodedClaims, signature, _ := strings.Cut(rest, ".")
	var header struct{ Alg string }
	var claims struct{ Sub, Name, Iss, Role string }
	decodeSegment(encodedHeader, &header)
	decodeSegment(encodedClaims, &claims)
	return header.Alg != "" && signature != "" && encodedClaims != "" && len(encodedClaims) < shortestClaims ||
		strings.EqualFold(header.Alg, "none") && !strings.ContainsFunc(signature, func(r rune) bool { return r < 'z'+1 && isAlphanumeric(byte(r)) }) ||
		claims.Sub == "1234567890" || claims.Name == "John Doe" || claims.Iss == "supabase-demo" || claims.Iss == "supabase" && claims.Role == "anon"
}

// decodeSegment fills in what it can: a field that it cannot read stays empty, and so excuses nothing.
func decodeSegment[T any](segment string, into *T) {
	if decoded, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(segment, "=")); err == nil {
		_ = json.Unmarshal(decoded, into)
	}
}

var secretKeyWords = strings.Fields("api access auth private secret app master license")

// isFingerprint reports whether a named value is the public fingerprint of a signing key, as in NODE_KEY=9554F04D….
func isFingerprint(name, value string) bool {
	const length = 40
	words := splitWords(name)
	return len(value) == length && strings.Trim(value, "0123456789ABCDEF") == "" &&
		len(words) > 0 && words[len(words)-1] == "key" && !slices.ContainsFunc(words, among(secretKeyWords))
}

// publicPrefixes start keys that are made to be published, and digests.
var publicPrefixes = []string{
	"pk_live_", "pk_test_", "pk-lf-", "pk.ey", "phc_", "sb_publishable_", "age1", "ssh-rsa ", "ssh-ed25519 ", "ecdsa-sha2-", "AAAAB3NzaC1", "AAAAC3NzaC1",
	"-----BEGIN PUBLIC KEY", "-----BEGIN CERTIFICATE", "-----BEGIN PGP PUBLIC", "MIIBIjANBg", "MFkwEwYHKo", "sha256:", "sha256-", "sha384-", "sha512-", "SHA256:",
}

// testChainKeys start the keys of the accounts that local test chains come with.
var testChainKeys = []string{
	// Ganache, and Kurtosis' packages for Ethereum and Polygon.
	"4f3edf983ac6", "6cbed15c793c", "bcdf20249abf", "12d7de8621a7", "d40311b5a5ca",
	// Hardhat and Anvil.
	"ac0974bec39a", "59c6995e998f", "5de4111afa1a", "7c852118294e", "47e179ec1974", "8b3a350cf5c3", "92db14e403b8", "4bbbf85ce337", "dbda1821b805", "2a871d0798f9",
}

func isPublicValue(value string) bool {
	return has.AnyPrefix(value, publicPrefixes...) || has.AnyPrefix(strings.TrimPrefix(value, "0x"), testChainKeys...)
}

// isBrowserKey reports whether a Google key is one that every visitor of a page is sent.
func isBrowserKey(name, what string) bool {
	return what == "GCP API key" && slices.Contains(splitWords(name), "firebase")
}
