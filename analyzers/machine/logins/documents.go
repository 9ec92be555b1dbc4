package logins

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// holding is what a store turns out to hold.
type holding struct {
	found bool
	// unquotable marks a file with no usable credential that must still be neither searched nor shown.
	unquotable bool
	// expires is the last day on which any of its tokens ends.
	expires string
}

type reader func(*analyzers.Context, *analyzers.File) holding

var kubeconfig = keyed(doc.YAML, "token client-key-data password id-token refresh-token access-token client-secret")

// keyed reads a document whose credentials stand under certain keys, with spaces between them.
func keyed(syntax doc.Syntax, keys string) reader {
	return parsed(syntax, func(node *doc.Node) bool { return has.Field(keys, node.Key) && isReal(node.Value) })
}

func underAnyKey(node *doc.Node) bool { return isReal(node.Value) }

func namedOrShaped(node *doc.Node) bool {
	return secret.IsCredentialName(node.Key) && isReal(node.Value) || len(secret.Find(node.Value)) > 0
}

// parsed reads a document, and asks of each string whether it is a credential.
func parsed(syntax doc.Syntax, isCredential func(*doc.Node) bool) reader {
	return func(ctx *analyzers.Context, file *analyzers.File) holding {
		if strings.TrimSpace(file.Text) == "" {
			return holding{}
		}
		document := ctx.Parse(file, syntax)
		if document == nil {
			return holding{found: len(secret.Find(file.Text)) > 0, unquotable: true}
		}
		var held holding
		document.Root().Walk(func(node *doc.Node) {
			held.expires = max(held.expires, expiryIn(node))
			held.found = held.found || node.Is(doc.String) && isCredential(node)
		})
		return held
	}
}

func isReal(value string) bool { return !secret.IsPlaceholder(value) || len(secret.Find(value)) > 0 }

var (
	expiryKeys = strings.Fields("expiresat expires_at expires expiry expiry_date expiration expires_on expireson")
	tokenKeys  = strings.Fields("accesstoken access_token token")
)

// expiryIn returns the day on which a member says that a token ends, or "".
func expiryIn(node *doc.Node) string {
	key := strings.ToLower(node.Key)
	if slices.Contains(tokenKeys, key) {
		return expiryOfJWT(node.Text())
	}
	if !slices.Contains(expiryKeys, key) {
		return ""
	}
	if epoch, isNumber := node.Int(); isNumber {
		return dayOf(epoch)
	}
	day := node.Text()[:min(len(node.Text()), len(time.DateOnly))]
	if _, err := time.Parse(time.DateOnly, day); err != nil {
		return ""
	}
	return day
}

func expiryOfJWT(token string) string {
	_, rest, _ := strings.Cut(token, ".")
	encoded, _, _ := strings.Cut(rest, ".")
	var claims struct{ Exp int64 }
	if payload, err := base64.RawURLEncoding.DecodeString(encoded); err != nil || json.Unmarshal(payload, &claims) != nil {
		return ""
	}
	return dayOf(claims.Exp)
}

// dayOf reads seconds or milliseconds since 1970. A smaller number is a duration.
func dayOf(epoch int64) string {
	const earliest, latest = 1e9, 1e11
	if epoch > latest {
		epoch /= 1000
	}
	if epoch < earliest || epoch > latest {
		return ""
	}
	return time.Unix(epoch, 0).UTC().Format(time.DateOnly)
}
