package schema_test

import (
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/schema"
)

func TestAMistakeInOwnRulesNamesItsLine(t *testing.T) {
	var evaluator schema.Evaluator
	defer evaluator.Close()
	for body, want := range map[string]string{
		`require: sandbox: imgae: "x"`:                                                      "did you mean `image`?",
		`require: image: "x"`:                                                               "has no field `image`",
		`require: sandbox: rootfs: !="writeable"`:                                           "did you mean `writable`?",
		`require: sandbox: env: !~"TOKEN"`:                                                  "is a list",
		`require: sandbox: mounts?: access: "read"`:                                         "is a list",
		`require: sandbox: mounts: [...{access: "read"} | {sorce: "x"}]`:                    "did you mean `source`?",
		`require: sandbox: mounts: [...{access: _, if access == "write" {sorce: "x"}}]`:     "did you mean `source`?",
		`require: sandbox: mounts: [...{access: _, if access == "writ" {source: "./out"}}]`: "did you mean `write`?",
		`require: sandbox: _box, _box: {usr: 1}`:                                            "did you mean `user`?",
		`require: sandbox: #Box, #Box: {user: 1}`:                                           "call it `_Box`",
		`require: egress: grants: [...{host: or(["https://example.com"])}]`:                 "with no scheme",
		`require: sandbox: image: =~"("`:                                                    "no valid regular expression",
		`require: sandbox: image: nothing`:                                                  "does not define",
		`require: sandbox: {}`:                                                              "constrains nothing",
		`require: sandbox: mounts: [...matchN(1, [{access: "read"}])]`:                      "write alternatives with `|`",
		`require: sandbox: user: 1}, Rules: "acme/y": {`:                                    "did you mean `rules`?",
		`require: sandbox: user: 1}, rule: "acme/y": {`:                                     "did you mean `rules`?",
		`require: _`:                      "constrains nothing",
		`requires: sandbox: image: =~"x"`: "did you mean `require`?",
	} {
		text := "rules: \"acme/x\": {\nseverity: \"high\", message: \"No.\"\n" + body + "\n}\n"
		_, err := evaluator.ReadRules(doc.NewSource("acme.cue", text))
		if err == nil || !strings.HasPrefix(err.Error(), "acme.cue:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 3 and %q", body, err, want)
		}
	}
}
