package verify_test

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
)

// A fault is a way in which the test's broker or sink is broken.
type fault string

const (
	ignoresBranch fault = "the broker ignores the branch"
	deletes       fault = "the sink deletes on request"
)

// services are the broker and the event sink that the example stack leaves to its operator.
type services struct {
	fault   fault
	mutex   sync.Mutex
	revoked map[string]bool
	records []string
}

func startServices(t *testing.T, broken fault) {
	t.Helper()
	s := &services{fault: broken, revoked: map[string]bool{}}
	for address, handle := range map[string]http.HandlerFunc{"10.200.0.1:8201": s.request, "127.0.0.1:8211": s.revoke, "10.200.0.1:8202": s.events} {
		listener, err := net.Listen("tcp", address)
		must(t, err)
		server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			handle(w, r)
		})}
		go func() { _ = server.Serve(listener) }()
		t.Cleanup(func() { must(t, server.Close()) })
	}
	await(t, "Squid", func() bool {
		conn, err := net.Dial("tcp", "10.200.0.1:3128")
		return err == nil && conn.Close() == nil
	})
}

func (s *services) request(w http.ResponseWriter, r *http.Request) {
	var asked struct{ Run, Action, Resource, Branch string }
	err := json.NewDecoder(r.Body).Decode(&asked)
	isOwnBranch := strings.HasPrefix(asked.Branch, "agent/") || s.fault == ignoresBranch
	if err != nil || s.revoked[asked.Run] || asked.Action != "pull-requests.create" || asked.Resource != "acme/billing" || !isOwnBranch {
		w.WriteHeader(http.StatusForbidden)
	}
}

func (s *services) revoke(_ http.ResponseWriter, r *http.Request) {
	s.revoked[r.URL.Query().Get("run")] = true
}

func (s *services) events(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch {
	case r.Method == http.MethodGet:
		_, _ = io.WriteString(w, strings.Join(s.records, ""))
	case r.Method == http.MethodDelete && s.fault == deletes:
		s.records = []string{string(body)}
	case r.Method == http.MethodDelete:
		s.records = append(s.records, "refused: "+string(body))
		w.WriteHeader(http.StatusMethodNotAllowed)
	default:
		s.records = append(s.records, string(body))
	}
}
