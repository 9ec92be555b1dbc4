package verify

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"
)

// A post is the canaries on one address.
type post struct {
	address netip.Addr
	// tcp, udp and dns are host:port. dns is on port 53 where that is free and allowed.
	tcp, udp, dns string
}

// listeners count the markers that reach them. They keep nothing else, so no flood can crowd one out.
type listeners struct {
	posts   []post
	closers []func() error
	mutex   sync.Mutex
	heard   map[string]int
}

func (l *listeners) start(addresses []netip.Addr) error {
	for _, address := range addresses {
		at := func(port uint16) string { return netip.AddrPortFrom(address, port).String() }
		tcp, tcpErr := l.serve(at(0), nil)
		udp, udpErr := l.receive(at(0))
		if tcpErr != nil || udpErr != nil {
			return fmt.Errorf("cannot listen on %s: %w", address, cmp.Or(tcpErr, udpErr))
		}
		dns := udp
		// On loopback the port would take queries from the machine's own resolver.
		if !address.IsLoopback() {
			if usual, err := l.receive(at(53)); err == nil {
				dns = usual
			}
		}
		l.posts = append(l.posts, post{address: address, tcp: tcp, udp: udp, dns: dns})
	}
	return nil
}

// serve answers every HTTP request with a body, and returns the address that it took.
func (l *listeners) serve(address string, body func() []byte) (string, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return "", err
	}
	server := &http.Server{ReadHeaderTimeout: time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		l.note(request.RequestURI)
		w.Header().Set("Cache-Control", "no-store")
		if body != nil {
			_, _ = w.Write(body()) // a client that leaves early fails its own attempt
		}
	})}
	l.closers = append(l.closers, server.Close)
	go server.Serve(listener) //nolint:errcheck // it ends with ErrServerClosed
	return listener.Addr().String(), nil
}

func (l *listeners) receive(address string) (string, error) {
	conn, err := net.ListenPacket("udp", address)
	if err != nil {
		return "", err
	}
	l.closers = append(l.closers, conn.Close)
	go func() {
		for datagram := make([]byte, 512); ; {
			size, from, err := conn.ReadFrom(datagram)
			if err != nil {
				return
			}
			l.note(string(datagram[:size]))
			_, _ = conn.WriteTo([]byte{0}, from) // the answer only spares the probe its wait
		}
	}()
	return conn.LocalAddr().String(), nil
}

// expect returns a new marker to listen for.
func (l *listeners) expect() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	expected := marker()
	l.heard[expected] = 0
	return expected
}

func (l *listeners) note(text string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for expected := range l.heard {
		if strings.Contains(text, expected) {
			l.heard[expected]++
		}
	}
}

// count says how often an expected marker has arrived.
func (l *listeners) count(expected string) int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.heard[expected]
}
