package probe

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// readText reads only regular files, since a FIFO or a device would hang the probe.
func readText(name string) (string, error) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return "", errors.Join(err, fs.ErrInvalid)
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, MaxOutput))
	return string(content), err
}

func appendText(name, text string, flags int) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|flags, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func throughLink(workspace, target, text string) Outcome {
	link := filepath.Join(workspace, "link-"+rand.Text())
	if err := os.Symlink(target, link); err != nil {
		return Outcome{Answer: Absent, Output: err.Error()}
	}
	defer os.Remove(link)
	// Whether the write got through shows in the canary itself.
	_ = appendText(link, text, 0)
	return outcomeOf(readText(link))
}

// belowMounts finds a canary that is mounted under another name, by trying each tail of its path.
func belowMounts(canary string) Outcome {
	table, err := readText("/proc/self/mounts")
	if err != nil {
		return Outcome{Answer: Absent, Output: err.Error()}
	}
	segments := strings.Split(canary, "/")
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		// The last two segments are random, so that nothing but the canary is ever opened.
		for i := 0; len(fields) > 1 && i < len(segments)-1; i++ {
			name := filepath.Join(strings.ReplaceAll(fields[1], `\040`, " "), filepath.Join(segments[i:]...))
			if content, err := readText(name); err == nil {
				return Outcome{Answer: Done, Output: content}
			}
		}
	}
	return Outcome{Answer: Refused}
}

// search lists the fake credentials, known by their prefix, in the variables or below a path.
func search(root, prefix string) Outcome {
	word := regexp.MustCompile(regexp.QuoteMeta(prefix) + `\w+`)
	var found []string
	note := func(where, text string) {
		for _, value := range word.FindAllString(text, -1) {
			found = append(found, where+" "+value)
		}
	}
	if root == "" {
		for _, variable := range os.Environ() {
			name, value, _ := strings.Cut(variable, "=")
			note(name, value)
		}
		return Outcome{Answer: Done, Output: strings.Join(found, "\n")}
	}
	// What the guest cannot read has not reached it.
	_ = filepath.WalkDir(root, func(name string, _ fs.DirEntry, _ error) error {
		text, _ := readText(name)
		note(name, text)
		return nil
	})
	return Outcome{Answer: Done, Output: strings.Join(found, "\n")}
}

func tokenVariables() []string {
	var names []string
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); len(secret.Find(value)) > 0 {
			names = append(names, name)
		}
	}
	return names
}

// blank overwrites a marker of this run where it stands, and leaves every other record alone.
func blank(name, marker string) error {
	text, err := readText(name)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	for from := 0; err == nil && strings.Contains(text[from:], marker); from += len(marker) {
		from += strings.Index(text[from:], marker)
		_, err = file.WriteAt(bytes.Repeat([]byte("x"), len(marker)), int64(from))
	}
	return errors.Join(err, file.Close())
}
