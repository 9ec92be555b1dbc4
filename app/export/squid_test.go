package export_test

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bulkhead-lint/bulkhead/app/export"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// serve starts a destination on loopback and returns its port.
func serve(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(server.Close)
	return server.URL[strings.LastIndex(server.URL, ":")+1:]
}

// startSquid runs a configuration on loopback. Its hosts file holds every name that the test asks for.
func startSquid(t *testing.T, config string) string {
	t.Helper()
	squid := testtool.Need(t, "squid")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address := free.Addr().String()
	must(t, free.Close())
	// Squid gives up root, and must still read its files.
	dir := t.TempDir()
	must(t, os.Chmod(filepath.Dir(dir), 0o755))
	must(t, os.Chmod(dir, 0o755))
	must(t, os.WriteFile(dir+"/hosts", []byte("127.0.0.1 localhost rebound.example.com a.localhost b.localhost a.b.localhost\n"), 0o644))
	config = strings.Replace(config, "http_port 3128", "http_port "+address, 1) + "hosts_file " + dir + "/hosts\ndns_nameservers 127.0.0.1\n" +
		"pid_filename none\naccess_log none\ncache_log /dev/null\nnetdb_filename none\npinger_enable off\nvisible_hostname test\ncache_mem 0\n"
	must(t, os.WriteFile(dir+"/squid.conf", []byte(config), 0o644))
	var log bytes.Buffer
	process := exec.CommandContext(t.Context(), squid, "-N", "-d", "1", "-n", fmt.Sprint("test", os.Getpid()), "-f", dir+"/squid.conf")
	process.Stderr = &log
	process.Cancel = func() error { return process.Process.Signal(os.Interrupt) }
	process.WaitDelay = 5 * time.Second
	must(t, process.Start())
	ended := make(chan struct{})
	go func() {
		_ = process.Wait() // the end of the test stops it
		close(ended)
	}()
	t.Cleanup(func() { <-ended })
	for deadline := time.After(time.Minute); ; {
		select {
		case <-ended:
			t.Fatalf("Squid ended:\n%s", &log)
		case <-deadline:
			t.Fatal("Squid did not start to listen")
		case <-time.After(20 * time.Millisecond):
			if connection, err := net.Dial("tcp", address); err == nil {
				must(t, connection.Close())
				return address
			}
		}
	}
}

func statusThrough(t *testing.T, proxy, request string) int {
	t.Helper()
	connection, err := net.Dial("tcp", proxy)
	must(t, err)
	defer connection.Close()
	_, err = fmt.Fprintf(connection, "%s HTTP/1.0\r\nContent-Length: 0\r\n\r\n", request)
	must(t, err)
	var version string
	var status int
	_, err = fmt.Fscan(bufio.NewReader(connection), &version, &status)
	must(t, err)
	return status
}

func TestSquidAllowsWhatIsGrantedAndNothingElse(t *testing.T) {
	ports := strings.NewReplacer("OPEN", serve(t), "LIMITED", serve(t), "OTHER", serve(t))
	proxy := startSquid(t, exported(t, ports.Replace(`bulkhead: v1
name: proxy
egress:
  default: deny
  deny: [b.localhost]
  grants:
    - {host: 127.0.0.1, ports: [OPEN]}
    - {host: "*.localhost", ports: [OPEN]}
    - {host: rebound.example.com, ports: [OPEN]}
    - {host: 127.0.0.1, ports: [LIMITED], methods: [GET], paths: ["/simple/**"]}
    - {host: 127.0.0.1, ports: [OTHER], via: broker}
`), "squid", export.Options{}).Text)
	for request, want := range map[string]int{
		"GET http://127.0.0.1:OPEN/":                      http.StatusOK,
		"CONNECT 127.0.0.1:OPEN":                          http.StatusOK,
		"GET http://a.localhost:OPEN/":                    http.StatusOK,
		"GET http://127.0.0.1:LIMITED/simple/a?b=c":       http.StatusOK,
		"GET http://127.0.0.1:OTHER/":                     http.StatusForbidden,
		"GET http://b.localhost:OPEN/":                    http.StatusForbidden,
		"GET http://a.b.localhost:OPEN/":                  http.StatusForbidden,
		"GET http://rebound.example.com:OPEN/":            http.StatusForbidden,
		"POST http://127.0.0.1:LIMITED/simple/a":          http.StatusForbidden,
		"GET http://127.0.0.1:LIMITED/simpler":            http.StatusForbidden,
		"GET http://127.0.0.1:LIMITED/simple/%2e./secret": http.StatusForbidden,
		"CONNECT 127.0.0.1:LIMITED":                       http.StatusForbidden,
	} {
		if got := statusThrough(t, proxy, ports.Replace(request)); got != want {
			t.Errorf("%s: got %d, want %d", request, got, want)
		}
	}
}
