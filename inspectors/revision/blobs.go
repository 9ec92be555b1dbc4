package revision

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
)

// An ObjectID is git's name for a commit or for a file's content.
type ObjectID string

var errNotFetched = errors.New("this clone lacks its content, and bulkhead fetches nothing")

// A blobStore reads the content of files through one process. It is safe for concurrent use.
type blobStore struct {
	repository *Repository

	mutex   sync.Mutex
	cmd     *exec.Cmd
	ask     io.Writer
	answers *bufio.Reader
	// present is filled at the first miss. A miss may end git, and a partial clone has thousands.
	present map[ObjectID]bool
}

func (s *blobStore) read(id ObjectID, limit int64) ([]byte, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.present != nil && !s.present[id] {
		return nil, errNotFetched
	}
	content, err := s.request(id, limit)
	if err == nil {
		return content, nil
	}
	s.stop()
	if s.present == nil && !errors.Is(err, analyzers.ErrTooLarge) && s.listPresent() == nil && !s.present[id] {
		err = errNotFetched
	}
	return nil, err
}

func (s *blobStore) request(id ObjectID, limit int64) ([]byte, error) {
	if err := s.start(); err != nil {
		return nil, err
	}
	var size int64
	_, askErr := fmt.Fprintln(s.ask, id)
	header, err := s.answers.ReadString('\n')
	if _, scanErr := fmt.Sscanf(header, string(id)+" blob %d", &size); cmp.Or(askErr, err, scanErr) != nil {
		return nil, errors.New("git cannot read its content")
	}
	if size > limit {
		return nil, analyzers.ErrTooLarge
	}
	content := make([]byte, size+int64(len("\n")))
	_, err = io.ReadFull(s.answers, content)
	return content[:size], err
}

func (s *blobStore) start() error {
	if s.cmd != nil {
		return nil
	}
	cmd := s.repository.command("cat-file", "--batch")
	ask, askErr := cmd.StdinPipe()
	answers, answerErr := cmd.StdoutPipe()
	if err := cmp.Or(askErr, answerErr, cmd.Start()); err != nil {
		return err
	}
	s.cmd, s.ask, s.answers = cmd, ask, bufio.NewReader(answers)
	return nil
}

func (s *blobStore) stop() {
	if s.cmd != nil {
		abandon(s.cmd)
		s.cmd = nil
	}
}

func (s *blobStore) listPresent() error {
	present := map[ObjectID]bool{}
	err := s.repository.each('\n', []string{"cat-file", "--batch-check=%(objectname)", "--batch-all-objects", "--unordered"}, func(id string) error {
		present[ObjectID(id)] = true
		return nil
	})
	if err == nil {
		s.present = present
	}
	return err
}
