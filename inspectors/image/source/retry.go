package source

import (
	"net/http"
	"strconv"
	"time"
)

// throttledTries is how often a request is sent to a registry that keeps asking for a pause.
const throttledTries = 4

// courteous waits as long as a registry's 429 asks, unless that is past patience.
type courteous struct{ http.RoundTripper }

func (c courteous) RoundTrip(request *http.Request) (*http.Response, error) {
	for try := 1; ; try++ {
		response, err := c.RoundTripper.RoundTrip(request)
		if err != nil || response.StatusCode != http.StatusTooManyRequests || try == throttledTries || request.Body != nil {
			return response, err
		}
		pause := pauseIn(response.Header.Get("Retry-After"), time.Now())
		if pause > patience {
			return response, nil
		}
		response.Body.Close()
		select {
		case <-time.After(pause):
		case <-request.Context().Done():
			return nil, request.Context().Err()
		}
	}
}

// pauseIn reads a Retry-After header, which holds seconds or a date.
func pauseIn(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if until, err := http.ParseTime(header); err == nil {
		return until.Sub(now)
	}
	return time.Second
}
