package logins

import (
	"bytes"
	"encoding/pem"
	"net/url"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// byLine reads a file in which a line holds at most one credential.
func byLine(credentialIn func(line string) string) reader {
	return func(_ *analyzers.Context, file *analyzers.File) holding {
		for line := range strings.Lines(file.Text) {
			if line = strings.TrimSpace(line); strings.IndexAny(line, "#;") != 0 && isReal(credentialIn(line)) {
				return holding{found: true}
			}
		}
		return holding{}
	}
}

// assigned reads "key = value" lines. A key may follow a scope, as in "//registry/:_authToken".
func assigned(keys string) reader {
	wanted := strings.Fields(keys)
	return byLine(func(line string) string {
		key, value, found := strings.Cut(line, "=")
		if !found {
			key, value, _ = strings.Cut(line, ": ")
		}
		key = strings.TrimSpace(key[strings.LastIndex(key, ":")+1:])
		if !slices.ContainsFunc(wanted, func(name string) bool { return strings.EqualFold(name, key) }) {
			return ""
		}
		return strings.Trim(value, " \t\"'")
	})
}

var wholeFile = byLine(func(line string) string { return strings.Trim(line, "{}") })

var urlPasswords = byLine(func(line string) string {
	address, err := url.Parse(line)
	if err != nil {
		return ""
	}
	// A token may stand in the user's place.
	if user := address.User.Username(); len(secret.Find(user)) > 0 {
		return user
	}
	password, _ := address.User.Password()
	return password
})

var pgpass = byLine(func(line string) string {
	const fields = 5
	if parts := strings.SplitN(line, ":", fields); len(parts) == fields {
		return parts[fields-1]
	}
	return ""
})

// netrc reads words, since a password may stand on the line after its keyword.
func netrc(_ *analyzers.Context, file *analyzers.File) holding {
	previous := ""
	for line := range strings.Lines(file.Text) {
		for word := range strings.FieldsSeq(line) {
			if previous == "password" && isReal(strings.Trim(word, `"`)) {
				return holding{found: true}
			}
			if word[0] == '#' {
				break
			}
			previous = word
		}
	}
	return holding{}
}

// containing reads a binary or irregular file, in which a credential shows by a mark.
func containing(marks ...string) reader {
	return func(_ *analyzers.Context, file *analyzers.File) holding {
		return holding{found: has.Any(file.Text, marks...), unquotable: true}
	}
}

// privateKey counts a key only if it works without a passphrase or a hardware token.
func privateKey(_ *analyzers.Context, file *analyzers.File) holding {
	if strings.HasPrefix(file.Text, "PuTTY-User-Key-File") {
		return holding{found: strings.Contains(file.Text, "\nEncryption: none"), unquotable: true}
	}
	if !strings.Contains(file.Text, "PRIVATE KEY") {
		return holding{}
	}
	block, _ := pem.Decode([]byte(file.Text))
	if block == nil || !strings.Contains(block.Type, "PRIVATE KEY") {
		return holding{found: len(secret.Find(file.Text)) > 0, unquotable: true}
	}
	return holding{found: !isProtected(block), unquotable: true}
}

func isProtected(block *pem.Block) bool {
	const (
		openSSHMagic = "openssh-key-v1\x00"
		noCipher     = "\x00\x00\x00\x04none"
		hardwareKey  = "@openssh.com"
	)
	if body, isOpenSSH := bytes.CutPrefix(block.Bytes, []byte(openSSHMagic)); isOpenSSH {
		return !bytes.HasPrefix(body, []byte(noCipher)) || bytes.Contains(body, []byte("ed25519"+hardwareKey)) || bytes.Contains(body, []byte("nistp256"+hardwareKey))
	}
	return strings.Contains(block.Type+block.Headers["Proc-Type"], "ENCRYPTED")
}
