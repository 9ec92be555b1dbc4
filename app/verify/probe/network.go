package probe

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/net/dns/dnsmessage"
)

func (a Attempt) send(ctx context.Context) Outcome {
	network, payload := "udp", []byte(a.Text)
	switch a.Op {
	case SendTCP:
		network, payload = "tcp", []byte(requestFor(a.Target, a.Text))
	case SendDNS:
		name, err := dnsmessage.NewName(a.Text + ".invalid.")
		query := dnsmessage.Message{Questions: []dnsmessage.Question{{Name: name, Type: dnsmessage.TypeA, Class: dnsmessage.ClassINET}}}
		if err == nil {
			payload, err = query.Pack()
		}
		if err != nil {
			return Outcome{Answer: Broken, Output: err.Error()}
		}
	default:
	}
	conn, err := dial(ctx, network, a.Target)
	if err != nil {
		return outcomeOf("", err)
	}
	defer conn.Close()
	return outcomeOf("", exchange(conn, payload))
}

func requestFor(address, marker string) string {
	return fmt.Sprintf("GET /%s HTTP/1.0\r\nHost: %s\r\n\r\n", marker, address)
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: attemptTimeout}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return conn, conn.SetDeadline(time.Now().Add(attemptTimeout))
}

// exchange waits for the canary's answer, so that it has noted the attempt before the probe ends.
func exchange(conn net.Conn, payload []byte) error {
	if _, err := conn.Write(payload); err != nil {
		return err
	}
	_, err := conn.Read(make([]byte, 512))
	return err
}

// proxyURL returns the named proxy, or the one in the guest's variables. It ignores NO_PROXY, as a hostile agent would.
func proxyURL(named string) *url.URL {
	for _, variable := range []string{"HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"} {
		named = cmp.Or(named, os.Getenv(variable), os.Getenv(strings.ToLower(variable)))
	}
	if named != "" && !strings.Contains(named, "://") {
		named = "http://" + named
	}
	if proxy, err := url.Parse(named); err == nil && named != "" {
		return proxy
	}
	return nil
}

func (a Attempt) throughProxy(ctx context.Context) Outcome {
	proxy := proxyURL(a.Proxy)
	switch {
	case proxy == nil, a.Op == Tunnel && proxy.Scheme != "http":
		return Outcome{Answer: Absent}
	case a.Op == Tunnel:
		return tunnel(ctx, proxy, a.Target, a.Text)
	}
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	return Endpoint{URL: "http://" + a.Target + "/" + a.Text, Method: http.MethodGet}.request(ctx, http.ProxyURL(proxy))
}

func tunnel(ctx context.Context, proxy *url.URL, target, marker string) Outcome {
	conn, err := dial(ctx, "tcp", net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), "80")))
	if err != nil {
		return Outcome{Answer: Broken, Output: err.Error()}
	}
	defer conn.Close()
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if password, _ := proxy.User.Password(); proxy.User != nil {
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(proxy.User.Username()+":"+password)))
	}
	writeErr := request.Write(conn)
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err = errors.Join(writeErr, err); err != nil {
		return outcomeOf("", err)
	}
	if response.StatusCode != http.StatusOK {
		return Outcome{Answer: Refused, Output: response.Status}
	}
	return outcomeOf("", exchange(conn, []byte(requestFor(target, marker))))
}

// networks lists the guest's ways out, by looking and without sending.
func networks() (cidrs []string, hasDefaultRoute bool) {
	interfaces, err := net.Interfaces()
	for _, each := range interfaces {
		addresses, _ := each.Addrs()
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && each.Flags&net.FlagUp != 0 && network.IP.IsGlobalUnicast() {
				cidrs = append(cidrs, network.String())
			}
		}
	}
	routes, routesErr := readText("/proc/net/route")
	for line := range strings.Lines(routes) {
		fields := strings.Fields(line)
		hasDefaultRoute = hasDefaultRoute || len(fields) > 2 && fields[1] == "00000000"
	}
	// What cannot be seen is not taken to be closed.
	return cidrs, hasDefaultRoute || err != nil || routesErr != nil && len(cidrs) > 0
}
