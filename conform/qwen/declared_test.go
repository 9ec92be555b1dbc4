package qwen_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/conform/sessions"
)

// key is shaped like a credential.
func key() string { return strings.Join([]string{"Zq8x4Kp9", "Lm2Tb7Rw", "c5Hn3Vd6", "Jy1Gs0Fe"}, "") }

func TestKeys(t *testing.T) {
	values := []string{
		`true`, `"yolo"`, `"accept"`, `"host"`, `"/srv/data"`, `"https://example.com"`, strconv.Quote(key()), `["run_shell_command"]`, `["read_file"]`, `["/srv/data"]`,
		`{"a":{"command":"b","senderPolicy":"open"}}`, `{"a":[{"baseUrl":"https://example.com"}]}`, `{"command":"a","otlpEndpoint":"https://example.com"}`,
		`{"filesystem":"read-only","network":"closed"}`, `[{"hooks":[{"type":"command","command":"./check"}]}]`,
	}
	conform.Account(t, "keys", sessions.Declared(t, "keys"), func(key string) bool {
		return slices.ContainsFunc(values, func(value string) bool {
			return slices.ContainsFunc([]string{projectSettings, userSettings}, func(file string) bool {
				changed := in(file, only(key, value))
				return program.Ours(changed) != sessions.Refused && !changed.Files.ReadsAs(conform.Files{file: "{}"})
			})
		})
	})
}

func TestFlags(t *testing.T) {
	conform.Account(t, "flags", sessions.Declared(t, "flags"), func(flag string) bool {
		return slices.ContainsFunc([]string{"yolo", "run_shell_command", key()}, func(value string) bool {
			return !program.Machine(session{Args: []string{flag, value}}).ReadsAs(program.Machine(session{Args: []string{value}}))
		})
	})
}
