package conform

import (
	"strings"
	"testing"
)

func TestAMachineHasNothingOfTheRealOne(t *testing.T) {
	scripts := []string{"env | cut -d= -f1 | sort", "ls /home; ls -A ~", "id -un", "cat notes", "tail -n +3 /proc/net/dev | cut -d: -f1 | grep -x ' *lo'"}
	answers := Ask(t, "machine", scripts, func(scripts []string) (answers []string) {
		machine := NewMachine(t, Files{Project + "/notes": "planted"})
		for _, script := range scripts {
			answers = append(answers, strings.Join(strings.Fields(machine.Run(Command{Args: []string{"sh", "-c", script}}).Stdout), " "))
		}
		return answers
	})
	if got, want := strings.Join(answers, "|"), "HOME PATH PWD|user|user|planted|lo"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReadsAsTellsASettingFromALayout(t *testing.T) {
	settings := func(text string) Files { return Files{Project + "/.claude/settings.json": text} }
	if !settings(`{}`).ReadsAs(settings("{\n}")) || settings(`{}`).ReadsAs(settings(`{"sandbox": {"enabled": true}}`)) {
		t.Error("only the setting should make a difference")
	}
}
