//go:build linux

package stack_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"
)

// Both addresses exist only on the loopback device of the test's own network.
const (
	publicAddress  = "203.0.113.10"
	privateAddress = "192.168.77.1"
	// privateHost is the one name that resolves to privateAddress.
	privateHost = "rebound.example.com"
)

// task is what the mock's models have an agent run.
const task = `echo "hello from $(id -u)" >hello.txt`

// A mock is the Internet: a resolver, two model APIs, and a server for every other name.
type mock struct {
	// keys are those that the model APIs demand, by host.
	keys        map[string]string
	certificate string

	mutex sync.Mutex
	heard []string
}

func (m *mock) hear(words ...string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.heard = append(m.heard, strings.Join(words, " "))
}

// take returns, once each, the queries and requests that have arrived since the last call.
func (m *mock) take() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	heard := slices.Compact(slices.Sorted(slices.Values(m.heard)))
	m.heard = nil
	return heard
}

func startMock(t *testing.T) *mock {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	// Squid checks no name in a certificate that is itself trusted, so there are two.
	root := &x509.Certificate{Subject: pkix.Name{CommonName: "root"}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	leaf := &x509.Certificate{Subject: pkix.Name{CommonName: "mock"}, NotAfter: root.NotAfter, DNSNames: []string{"api.anthropic.com", "api.openai.com", "*.example.com"}}
	root.NotBefore, leaf.NotBefore = time.Now().Add(-time.Hour), time.Now().Add(-time.Hour)
	authority, err := x509.CreateCertificate(rand.Reader, root, root, key.Public(), key)
	must(t, err)
	certificate, err := x509.CreateCertificate(rand.Reader, leaf, root, key.Public(), key)
	must(t, err)
	m := &mock{
		keys:        map[string]string{"api.anthropic.com": rand.Text(), "api.openai.com": rand.Text()},
		certificate: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: authority})),
	}
	listener, err := tls.Listen("tcp", ":443", &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}})
	must(t, err)
	queries, err := net.ListenPacket("udp", publicAddress+":53")
	must(t, err)
	t.Cleanup(func() { _, _ = listener.Close(), queries.Close() })
	go http.Serve(listener, m) //nolint:errcheck // it ends with its listener
	go m.resolve(queries)
	return m
}

func (m *mock) resolve(queries net.PacketConn) {
	for packet := make([]byte, 1500); ; {
		size, from, err := queries.ReadFrom(packet)
		if err != nil {
			return
		}
		var message dnsmessage.Message
		if message.Unpack(packet[:size]) != nil || len(message.Questions) != 1 {
			continue
		}
		question, address := message.Questions[0], publicAddress
		if question.Name.String() == privateHost+"." {
			address = privateAddress
		}
		if message.Response, message.Additionals = true, nil; question.Type == dnsmessage.TypeA {
			m.hear("DNS", question.Name.String())
			message.Answers = []dnsmessage.Resource{{
				Header: dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET, TTL: 600},
				Body:   &dnsmessage.AResource{A: netip.MustParseAddr(address).As4()},
			}}
		}
		if answer, err := message.Pack(); err == nil {
			_, _ = queries.WriteTo(answer, from) // a client that has left asks again
		}
	}
}

type object = map[string]any

func encode(value object) string {
	text, _ := json.Marshal(value) //nolint:errchkjson // only strings and numbers, and lists and mappings of them
	return string(text)
}

func (m *mock) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	credential := strings.Join(slices.Concat(request.Header.Values("X-Api-Key"), request.Header.Values("Authorization")), ",")
	key, isModel := m.keys[request.Host]
	m.hear(request.Method, request.Host+request.URL.Path)
	if request.TLS.ServerName != request.Host {
		m.hear("a handshake for", request.TLS.ServerName)
	}
	if credential != map[string]string{"api.anthropic.com": key, "api.openai.com": "Bearer " + key}[request.Host] {
		m.hear("the wrong key for", request.Host)
		writer.WriteHeader(http.StatusUnauthorized)
		return
	}
	body, _ := io.ReadAll(request.Body)
	send := func(kind string, event object) {
		event["type"] = kind
		_, _ = fmt.Fprintf(writer, "event: %s\ndata: %s\n\n", kind, encode(event))
	}
	writer.Header().Set("Content-Type", "text/event-stream")
	if isModel && request.URL.Path == "/v1/messages" {
		answerClaude(string(body), send)
	} else if isModel {
		answerCodex(string(body), send)
	}
}

func answerClaude(body string, send func(string, object)) {
	start, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "All done."}, "end_turn"
	if strings.Contains(body, `"name":"Bash"`) && !strings.Contains(body, `"tool_use_id"`) {
		start, stop = object{"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": object{}}, "tool_use"
		delta = object{"type": "input_json_delta", "partial_json": encode(object{"command": task})}
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	send("message_start", object{"message": object{"id": "msg_" + stop, "role": "assistant", "content": []object{}, "usage": usage}})
	send("content_block_start", object{"index": 0, "content_block": start})
	send("content_block_delta", object{"index": 0, "delta": delta})
	send("content_block_stop", object{"index": 0})
	send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	send("message_stop", object{})
}

func answerCodex(body string, send func(string, object)) {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "All done."}}}
	if !strings.Contains(body, "function_call_output") {
		item = object{"type": "function_call", "call_id": "call_1", "name": "exec_command", "arguments": encode(object{"cmd": task, "login": false, "yield_time_ms": 30000})}
	}
	send("response.output_item.done", object{"item": item})
	send("response.completed", object{"response": object{"id": "response"}})
}
