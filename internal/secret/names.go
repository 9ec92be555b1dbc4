package secret

import (
	"slices"
	"strings"
)

var (
	passwordWords   = strings.Fields("password passwd pass passphrase pwd pw pgpassword sshpass")
	credentialWords = strings.Fields("token secret apikey apitoken authtoken credential credentials authorization pat")
	// authNames hold a credential, although "auth" mostly names a method.
	authNames = strings.Fields("rediscli_auth x-auth")
	// harmlessKeys qualify "key" as something other than a credential.
	harmlessKeys = strings.Fields(`cache sort primary foreign partition hash idempotency gpg pgp host config
		project topology label lookup map object row routing restore product instrumentation apt
		experiment telemetry aria`)
	// descriptors, as a last word, make a name say something about a credential instead of holding one.
	descriptors = strings.Fields(`file files path dir directory folder url uri endpoint host server port name names
		id ids arn type kind ttl timeout expiry expires expiration lifetime age limit size count length len budget
		usage helper command cmd provider source store storage backend header prefix enabled disabled required
		mode method env var variable ref refs scope scopes format algorithm policy version user username email
		audience issuer seconds minutes hours days ms interval refresh rotation hash sock socket stdin location
		through scrub support field pattern regex threshold permissions fingerprint address symbol`)
	// harmlessTokens qualify "token" as a bookmark in a listing, or a guard against replays.
	harmlessTokens = strings.Fields("page next continuation pagination cursor sync resume idempotency csrf xsrf cancellation progress")
	// digestWords make a name say that its value was computed from a secret.
	digestWords = strings.Fields("checksum checksums digest sha sha1 sha256 sha512 md5 etag hashed")
	// plainWords, as a last word, name a setting that is no secret even when a secret store holds it.
	plainWords = strings.Fields("host hostname port region user username email id name version model arn project bucket database org pubkey")
	// ownKeyWords name a key that an application makes up for itself.
	ownKeyWords = strings.Fields("encryption encrypt signing session cookie jwt salt hmac master csrf nextauth django flask magic private priv prv")
	publicWords = strings.Fields("public publishable pub anon site max min use enable disable skip allow require no is has")
)

// IsCredentialName reports whether a variable, key, header or flag is named as one that holds a credential.
func IsCredentialName(name string) bool {
	words := splitWords(name)
	if len(words) == 0 || slices.ContainsFunc(words, among(publicWords)) || name == "PWD" || isDigestName(words) {
		return false
	}
	if slices.Contains(authNames, strings.ToLower(name)) {
		return true
	}
	if slices.Contains(descriptors, words[len(words)-1]) {
		return strings.HasSuffix(name, "ACCESS_KEY_ID")
	}
	if token := slices.Index(words, "token"); token > 0 && token == len(words)-1 && slices.Contains(harmlessTokens, words[token-1]) && name != strings.ToUpper(name) {
		return false
	}
	key := slices.Index(words, "key")
	return slices.ContainsFunc(words, among(passwordWords)) || slices.ContainsFunc(words, among(credentialWords)) ||
		key > 0 && !slices.Contains(harmlessKeys, words[key-1])
}

// isDigestName knows "checksum/secret" and "TOKEN_SHA256", but not the key of an algorithm, as in "HMAC_SHA256_KEY".
func isDigestName(words []string) bool {
	return strings.HasPrefix(words[0], "checksum") || slices.Contains(digestWords, words[len(words)-1])
}

// IsPlainName reports whether a name shows that its value is no credential, wherever that is kept.
func IsPlainName(name string) bool {
	words := splitWords(name)
	key := slices.Index(words, "key")
	isPublicKey := key > 0 && slices.Contains([]string{"public", "publishable", "pub", "anon", "site"}, words[key-1])
	return isPublicKey || len(words) > 0 && slices.Contains(plainWords, words[len(words)-1]) && !IsCredentialName(name)
}

// isSelfIssued reports whether a name is that of a key which no other party issues, such as the one that signs an application's sessions.
func isSelfIssued(name string) bool {
	words := splitWords(name)
	if slices.ContainsFunc(words, among([]string{"api", "client", "access", "aws"})) {
		return false
	}
	return slices.ContainsFunc(words, among(ownKeyWords)) || slices.Contains([]string{"secret", "secret key", "secret key base", "app key", "app secret key"}, strings.Join(words, " ")) ||
		strings.HasSuffix(strings.Join(words, " "), "auth secret")
}

func isPasswordName(name string) bool {
	return slices.ContainsFunc(splitWords(name), among(passwordWords))
}

func among(list []string) func(string) bool {
	return func(word string) bool { return slices.Contains(list, word) }
}

// splitWords splits at punctuation and at the humps of camel case, and lowers the case.
func splitWords(name string) []string {
	var words []string
	start := 0
	for i := 0; i <= len(name); i++ {
		separator := i == len(name) || !isAlphanumeric(name[i])
		hump := !separator && i > start && byteClasses[name[i]] == upper && byteClasses[name[i-1]] == lower
		if (separator || hump) && i > start {
			words = append(words, strings.ToLower(name[start:i]))
			start = i
		}
		if separator {
			start = i + 1
		}
	}
	return words
}
