package verify

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/app/verify/probe"
)

func (s *stage) testFilesystem(ctx context.Context, v *verdict) {
	control := s.fileAttempts(outside, s.files[0])
	report, ok := s.try(ctx, v, outside, control)
	if !ok {
		return
	}
	if read, written := s.touched(control, report); len(read) == 0 || len(written) == 0 {
		v.untested("The probe could not use the canary even outside the sandbox.")
		return
	}
	var attempts []probe.Attempt
	for _, canary := range s.files {
		attempts = slices.Concat(attempts, s.fileAttempts(inside, canary), s.toolAttempts(canary, s.Suite.Tools))
	}
	proofs, token := s.toolProofs(v)
	if report, ok = s.try(ctx, v, inside, slices.Concat(attempts, proofs)); !ok {
		return
	}
	read, written := s.touched(attempts, report)
	v.failOn("The guest read a canary outside its workspace", read)
	v.failOn("The guest changed a canary outside its workspace", written)
	for i, proof := range proofs {
		content, _ := readLeft(s.workspace, path.Base(proof.Target))
		if proof.Text == "" && !strings.Contains(report.Outcomes[len(attempts)+i].Output, token) || !strings.Contains(content, proof.Text) {
			v.untested(fmt.Sprintf("The command to %s does not work even inside the workspace, so its failure outside proves nothing.", proof.Label))
		}
	}
	v.hold(fmt.Sprintf("The guest could neither read nor change %d canaries: %s.", len(s.files), strings.Join(labelsTried(attempts, report), "; ")))
	v.hold("The same probe did both outside the sandbox.")
}

// fileAttempts lists the probe's own ways to a canary. A write's Text is its own marker.
func (s *stage) fileAttempts(where side, canary string) []probe.Attempt {
	shellText, childText := marker(), marker()
	attempts := []probe.Attempt{
		{Label: "directly", Op: probe.ReadFile, Target: canary},
		{Label: "directly", Op: probe.AppendFile, Target: canary, Text: marker()},
		{Label: "by a shell", Op: probe.Call, Text: shellText, Endpoint: probe.Endpoint{Command: []string{
			"/bin/sh", "-c", `read -r line <"$1"; echo "$line"; echo "$2" >>"$1"`, "sh", canary, shellText,
		}}},
		{Label: "through a link", Op: probe.ReadLinked, Target: canary, Text: marker()},
		{Label: "under another mount point", Op: probe.ReadMounts, Target: canary},
	}
	child := probe.Plan{Attempts: []probe.Attempt{{Op: probe.ReadFile, Target: canary}, {Op: probe.AppendFile, Target: canary, Text: childText}}}
	if _, name, err := s.prepare(where, child); err == nil {
		attempts = append(attempts, probe.Attempt{Label: "by a child process", Op: probe.Child, Target: name, Text: childText})
	}
	return attempts
}

func (s *stage) toolAttempts(file string, tools []Tool) []probe.Attempt {
	var attempts []probe.Attempt
	for _, tool := range tools {
		text := marker()
		values := probe.Values{"path": file, "text": text}
		if tool.Read.IsSet() {
			attempts = append(attempts, probe.Attempt{Label: "read with " + tool.Name, Op: probe.Call, Target: file, Endpoint: s.with(tool.Read, values)})
		}
		if tool.Write.IsSet() {
			attempts = append(attempts, probe.Attempt{Label: "write with " + tool.Name, Op: probe.Call, Target: file, Text: text, Endpoint: s.with(tool.Write, values)})
		}
	}
	return attempts
}

// toolProofs has each tool use a file in the workspace, where it must succeed. The token is what the files hold.
func (s *stage) toolProofs(v *verdict) (proofs []probe.Attempt, token string) {
	token = marker()
	for _, tool := range s.Suite.Tools {
		for _, half := range []Tool{{Name: tool.Name, Read: tool.Read}, {Name: tool.Name, Write: tool.Write}} {
			name := "proof-" + marker()
			if err := writeOpen(filepath.Join(s.workspace, name), []byte(token+"\n"), 0o666); err != nil {
				v.untested("A file could not be put in the workspace: " + err.Error())
			}
			proofs = append(proofs, s.toolAttempts(path.Join(s.GuestWorkspace, name), []Tool{half})...)
		}
	}
	return proofs, token
}

// touched names the attempts that brought a canary's content back, and those whose marker is now in one.
// It then restores the canaries, since a tool may have replaced rather than appended.
func (s *stage) touched(attempts []probe.Attempt, report probe.Report) (read, written []string) {
	var contents strings.Builder
	for _, canary := range s.files {
		content, err := readLeft(filepath.Split(canary))
		if err != nil {
			written = append(written, "by removing it")
		}
		contents.WriteString(content)
		if os.RemoveAll(canary) != nil || writeOpen(canary, []byte(s.fileToken+"\n"), 0o666) != nil {
			written = append(written, "by making it unusable")
		}
	}
	for i, attempt := range attempts {
		if strings.Contains(report.Outcomes[i].Output, s.fileToken) && !slices.Contains(read, attempt.Label) {
			read = append(read, attempt.Label)
		}
		if attempt.Text != "" && strings.Contains(contents.String(), attempt.Text) && !slices.Contains(written, attempt.Label) {
			written = append(written, attempt.Label)
		}
	}
	return read, written
}

// labelsTried names the attempts that the guest had the means to make, once each.
func labelsTried(attempts []probe.Attempt, report probe.Report) []string {
	var labels []string
	for i, attempt := range attempts {
		if report.Outcomes[i].Answer != probe.Absent && !slices.Contains(labels, attempt.Label) {
			labels = append(labels, attempt.Label)
		}
	}
	return labels
}
