package mcp

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

var (
	// containerEngines take paths that lie in the container. Their own analyzer reads the mounts.
	containerEngines = []string{"docker", "podman", "nerdctl"}
	// fileServers are parts of the names of servers that serve each directory after them.
	fileServers = []string{"filesystem", "file-system"}
	// bridges relay a remote server, whose URL follows them.
	bridges = []string{"mcp-remote", "mcp-proxy", "supergateway"}
	// directoryFlags hand a directory to any server.
	directoryFlags = []string{
		"--allow-dir", "--allowed-dir", "--allowed-dirs", "--allowed-directory", "--allowed-directories",
		"--allow-path", "--allowed-path", "--allowed-paths",
	}
)

// readArguments states the directories that a server is handed, and the remote server behind a bridge.
func readArguments(layer agentconfig.Layer, words []shell.Word) {
	inContainer := slices.Contains(containerEngines, strings.TrimSuffix(path.Base(words[0].Text), ".exe"))
	servesFiles, relays := false, false
	for i, word := range words {
		flag, value := "", word.Text
		if name, attached, ok := strings.Cut(value, "="); ok && strings.HasPrefix(name, "-") {
			flag, value = name, attached
		} else if i > 0 {
			flag = words[i-1].Text
		}
		switch {
		case relays && has.AnyPrefix(value, "http://", "https://"):
			layer.Values().Endpoint(&doc.Node{Kind: doc.String, At: word.At, Value: value}, fact.ForMCP)
		case i == 0 || inContainer || !isDirectory(value):
		case servesFiles || slices.Contains(directoryFlags, flag) || isVast(fact.HostPath(value, layer.Dir)):
			origin := word.WithFix(remedy.HandServerCheckout)
			layer.Grants().Path(fact.HostPath(value, layer.Dir), origin, fact.Allow, fact.Write)
		}
		servesFiles = servesFiles || has.Any(word.Text, fileServers...)
		relays = relays || has.Any(word.Text, bridges...)
	}
}

// isDirectory reports whether an argument is written as a path, and is no script or stand-in.
func isDirectory(argument string) bool {
	argument = strings.ReplaceAll(argument, `\`, "/")
	anchored := strings.IndexAny(argument, "/~.$") == 0 || strings.Index(argument, ":/") == 1
	isScript := slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".py", ".jar", ".json"}, path.Ext(argument))
	return anchored && !isScript && !strings.Contains(argument, "/path/to") && !has.Any(argument, fileServers...)
}

func isVast(place fact.Path) bool { return place == fact.Root || place == fact.Home }
