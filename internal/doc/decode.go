package doc

import (
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decoder drops a byte order mark, and converts the UTF-16 that one announces.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// DecodeStream turns a file as saved into text, and leaves its line ends as they are.
func DecodeStream(saved io.Reader) io.Reader { return transform.NewReader(saved, decoder()) }

// Decode turns a file as saved into text whose lines end with LF.
func Decode(saved []byte) string {
	decoded := saved
	if len(saved) > 0 && saved[0] >= utf8.RuneSelf {
		decoded, _, _ = transform.Bytes(decoder(), saved) // it replaces what it cannot convert, and so never fails
	}
	switch text := string(decoded); {
	case !strings.Contains(text, "\r"):
		return text
	case strings.Contains(text, "\n"):
		// A lone CR then stays, since it ends no line for a shell.
		return strings.ReplaceAll(text, "\r\n", "\n")
	default:
		return strings.ReplaceAll(text, "\r", "\n")
	}
}
