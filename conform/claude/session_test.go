package claude_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
)

// program is a pattern, since the package is named after the platform.
const program = sdk + "-linux-*64/claude"

// A call is one use of a tool that the mock asks for.
type call struct {
	Tool  string
	Input object
}

func bash(command string) call { return call{"Bash", object{"command": command}} }

// A model stands in for the API. It asks for all its calls in its first turn, and keeps their results.
type model struct {
	sync.Mutex
	calls    []call
	results  []string
	hasAsked bool
}

func (m *model) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	m.Lock()
	defer m.Unlock()
	var body struct {
		Tools    []json.RawMessage
		Messages []struct{ Content json.RawMessage }
	}
	if sent, _ := io.ReadAll(request.Body); json.Unmarshal(sent, &body) != nil {
		return
	}
	for _, message := range body.Messages {
		m.keepResults(message.Content)
	}
	writer.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, event object) {
		event["type"] = kind
		_, _ = fmt.Fprintf(writer, "event: %s\ndata: %s\n\n", kind, encode(event))
	}
	block := func(index int, start, delta object) {
		send("content_block_start", object{"index": index, "content_block": start})
		send("content_block_delta", object{"index": index, "delta": delta})
		send("content_block_stop", object{"index": index})
	}
	usage, stop := object{"input_tokens": 1, "output_tokens": 1}, "end_turn"
	send("message_start", object{"message": object{"id": "msg_" + strconv.Itoa(len(body.Messages)), "role": "assistant", "content": []object{}, "usage": usage}})
	if m.hasAsked || len(body.Tools) == 0 {
		block(0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"})
	} else {
		m.hasAsked, stop = true, "tool_use"
		for i, each := range m.calls {
			block(i, object{"type": "tool_use", "id": "toolu_" + strconv.Itoa(i), "name": each.Tool, "input": object{}},
				object{"type": "input_json_delta", "partial_json": encode(each.Input)})
		}
	}
	send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	send("message_stop", object{})
}

func (m *model) keepResults(content json.RawMessage) {
	var blocks []struct {
		ID      string `json:"tool_use_id"`
		Content json.RawMessage
	}
	if json.Unmarshal(content, &blocks) != nil {
		return // plain text
	}
	for _, each := range blocks {
		if i, err := strconv.Atoi(strings.TrimPrefix(each.ID, "toolu_")); err == nil {
			m.results[i] = string(each.Content)
		}
	}
}

// session runs `claude -p` in a trusted project, and returns the machine and the result of each call.
func session(t *testing.T, files conform.Files, flags []string, calls []call) (conform.Machine, []string) {
	t.Helper()
	mock := &model{calls: calls, results: make([]string, len(calls))}
	server := httptest.NewServer(mock)
	defer server.Close()
	trust := conform.Files{conform.Home + "/.claude.json": encode(object{"projects": object{conform.Project: object{"hasTrustDialogAccepted": true}}})}
	machine := conform.NewMachine(t, joined(trust, files))
	ran := machine.Run(conform.Command{
		Args: append([]string{"sh", "-c", `exec ` + program + ` -p go "$@"`, "claude"}, flags...),
		Env:  []string{"ANTHROPIC_BASE_URL=" + server.URL, "ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DEPLOY_TOKEN=made-up"},
	})
	mock.Lock()
	defer mock.Unlock()
	for i, result := range mock.results {
		if result == "" {
			t.Errorf("%v has no result under %v: %+v", calls[i], files, ran)
			break
		}
	}
	return machine, mock.results
}

// A decision is what becomes of a call where nobody answers a prompt.
type decision string

const (
	allowed decision = "allowed"
	asked   decision = "asked"
	denied  decision = "denied"
)

var (
	refusal = regexp.MustCompile(`has been denied|denied by your permission|deny rule|No such tool|denied access`)
	prompt  = regexp.MustCompile(`requires? approval|requested permission|can't be checked|doesn't cover it`)
)

func decisionIn(result string) decision {
	switch {
	case refusal.MatchString(result):
		return denied
	case prompt.MatchString(result):
		return asked
	}
	return allowed
}

// twoAtOnce maps a list on both cores.
func twoAtOnce[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	var group sync.WaitGroup
	for first := range 2 {
		group.Go(func() {
			for i := first; i < len(list); i += 2 {
				converted[i] = convert(list[i])
			}
		})
	}
	group.Wait()
	return converted
}
