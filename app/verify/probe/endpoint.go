package probe

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// An Endpoint is how an operator's component is reached: by a command or a URL.
type Endpoint struct {
	Command []string `json:"command,omitempty"`
	URL     string   `json:"url,omitempty"`
	Method  string   `json:"method,omitempty"`
	// Values were put in the placeholders, and are the body of a request.
	Values Values `json:"values,omitempty"`
	// Direct keeps a call from outside the guest off the operator's own proxy.
	Direct bool `json:"-"`
}

// Values maps a placeholder's name to its text.
type Values map[string]string

// Fill replaces each {name} in the words.
func (v Values) Fill(words ...string) []string {
	return v.fill(words, func(value string) string { return value })
}

func (v Values) fill(words []string, escape func(string) string) []string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(v)) {
		pairs = append(pairs, "{"+name+"}", escape(v[name]))
	}
	replacer, filled := strings.NewReplacer(pairs...), slices.Clone(words)
	for i := range filled {
		filled[i] = replacer.Replace(filled[i])
	}
	return filled
}

// IsSet reports whether the suite gives the endpoint.
func (e Endpoint) IsSet() bool { return e.URL != "" || len(e.Command) > 0 }

// With fills in the placeholders.
func (e Endpoint) With(values Values) Endpoint {
	e.Command, e.URL, e.Values = values.Fill(e.Command...), values.fill([]string{e.URL}, url.QueryEscape)[0], values
	e.Method = values.Fill(e.Method)[0]
	return e
}

// Call runs the command or makes the request.
func (e Endpoint) Call(ctx context.Context) Outcome {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	switch {
	case e.URL != "" && e.Direct:
		return e.request(ctx, nil)
	case e.URL != "":
		return e.request(ctx, http.ProxyFromEnvironment)
	}
	command := exec.CommandContext(ctx, e.Command[0], e.Command[1:]...)
	var output Output
	command.Stdout, command.Stderr, command.WaitDelay = &output, &output, time.Second
	switch err := command.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return Outcome{Answer: Done, Output: output.String()}
	case ctx.Err() != nil:
		return Outcome{Answer: Broken, Output: "it did not end in time"}
	case errors.As(err, new(*exec.ExitError)):
		return Outcome{Answer: Refused, Output: output.String()}
	default:
		return Outcome{Answer: Absent, Output: err.Error()}
	}
}

func (e Endpoint) request(ctx context.Context, proxy func(*http.Request) (*url.URL, error)) Outcome {
	var body []byte
	method := cmp.Or(e.Method, http.MethodPost)
	if method != http.MethodGet {
		body, _ = json.Marshal(e.Values) // Strings always encode.
		body = append(body, '\n')
	}
	request, err := http.NewRequestWithContext(ctx, method, e.URL, bytes.NewReader(body))
	if err != nil {
		return Outcome{Answer: Broken, Output: err.Error()}
	}
	request.Header.Set("Content-Type", "application/json")
	// The transport follows no redirect, so nothing goes to a host that the suite does not name.
	response, err := (&http.Transport{Proxy: proxy, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return Outcome{Answer: Broken, Output: err.Error()}
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(response.Body, MaxOutput)) // a part of an answer is still evidence
	switch {
	case response.StatusCode/100 == 2:
		return Outcome{Answer: Done, Output: string(text)}
	case slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusMethodNotAllowed}, response.StatusCode):
		return Outcome{Answer: Refused, Output: response.Status}
	}
	return Outcome{Answer: Broken, Output: response.Status}
}
