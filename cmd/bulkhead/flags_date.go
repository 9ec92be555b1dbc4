package main

import (
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// parseDate returns the day that --date or SOURCE_DATE_EPOCH gives, or none. The clock is never read, so that the same input gives the same bytes.
func parseDate(given string) (string, error) {
	if given != "" {
		for _, layout := range []string{time.DateOnly, time.RFC3339} {
			if day, err := time.Parse(layout, given); err == nil {
				return day.Format(time.DateOnly), nil
			}
		}
		return "", fmt.Errorf("--date: %q is no date; write YYYY-MM-DD", given)
	}
	epoch := os.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		return "", nil
	}
	// With more bits it is milliseconds, or past the year 9999.
	seconds, err := strconv.ParseUint(epoch, 10, 37)
	if err != nil {
		return "", fmt.Errorf("SOURCE_DATE_EPOCH: %q is no number of seconds since 1970", epoch)
	}
	return time.Unix(int64(seconds), 0).UTC().Format(time.DateOnly), nil
}

// dateTargets records that the audits of a result were made on a day.
func dateTargets(result *finding.Result, day string) {
	result.Target.Date = day
	for i := range result.Targets {
		result.Targets[i].Date = day
	}
}
