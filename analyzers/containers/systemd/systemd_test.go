package systemd

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

const unitPath = "etc/systemd/system/a.service"

func analyse(tree fstest.MapFS) service {
	ctx := analyzers.NewContext(&analyzers.Target{Tree: tree}, nil)
	source := doc.NewSource(unitPath, string(tree[unitPath].Data))
	u := &unit{ctx: ctx, name: "a.service", at: source.Start(), settings: map[string][]setting{}, manager: systemManager}
	u.parse(source)
	u.readDropIns(unitPath)
	s := service{u, container.Workload{Subject: &fact.Subject{Kind: fact.KindContainer}, Fixes: fixes}, ctx}
	absent := fact.DefaultedAt(u.at)
	s.stateUser(absent)
	s.stateVariables()
	s.stateFiles(absent)
	s.stateNetwork(absent)
	return s
}

func TestAgreesWithSystemd(t *testing.T) {
	program := testtool.Need(t, "systemd-analyze")
	for _, each := range [][2]string{
		{"", ""}, {"User=dana", ""}, {"User=dana", "User="}, {"User=0", ""}, {"DynamicUser=on", ""}, {"user=dana", ""},
		{"NoNewPrivileges = True", ""}, {"NoNewPrivileges=yes", "NoNewPrivileges=no"}, {"NoNewPrivileges=yes # why", ""},
		{"PrivateNetwork=\\\n# a comment\n  yes", ""}, {"; PrivateNetwork=yes", ""}, {"[Unit]\nPrivateNetwork=yes", ""}, {"Description=a \\\nPrivateNetwork=yes", ""},
		{"IPAddressDeny=any", ""}, {"IPAddressDeny=any", "IPAddressDeny="}, {"IPAddressDeny=10.0.0.0/8", ""}, {"IPAddressDeny=any # all", ""},
		{"RestrictAddressFamilies=AF_UNIX", ""}, {"RestrictAddressFamilies=AF_UNIX", "RestrictAddressFamilies=AF_INET"},
		{"RestrictAddressFamilies=~AF_PACKET", ""}, {"RestrictAddressFamilies=~AF_INET AF_INET6", ""},
		{"ProtectHome=yes", ""}, {"ProtectHome=yes", "ProtectHome=no"}, {"ProtectHome=read-only", ""},
	} {
		root, tree := t.TempDir(), fstest.MapFS{
			unitPath:               {Data: []byte("[Service]\nExecStart=/bin/true\n" + each[0] + "\n")},
			unitPath + ".d/b.conf": {Data: []byte("[Service]\n" + each[1] + "\n")},
		}
		if err := os.CopyFS(root, tree); err != nil {
			t.Fatal(err)
		}
		output, _ := exec.CommandContext(t.Context(), program, "security", "--offline=true", "--json=short", "--root="+root, "a.service").Output() // it fails for an exposed unit
		var rows []struct {
			Set   bool   `json:"set"`
			Field string `json:"json_field"`
		}
		if err := json.Unmarshal(output, &rows); err != nil {
			t.Fatalf("%q: %v: %s", each, err, output)
		}
		set := map[string]bool{}
		for _, row := range rows {
			set[row.Field] = row.Set
		}
		s := analyse(tree)
		home, _ := s.view().Access("~/a", fact.Origin{})
		got := [...]bool{!fact.First[fact.User](s.Subject).IsRoot(), s.Subject.Holds(fact.NoNewPrivileges), s.Subject.Holds(fact.EgressDenied), home == ""}
		want := [...]bool{set["UserOrDynamicUser"], set["NoNewPrivileges"], set["PrivateNetwork"] || set["IPAddressDeny"] || set["RestrictAddressFamilies_AF_INET_INET6"], set["ProtectHome"]}
		if got != want {
			t.Errorf("%q: user, privileges, network and home are read as %v, and systemd gives %v", each, got, want)
		}
	}
}

func FuzzUnit(f *testing.F) {
	f.Add("[Service]\nBindPaths=-%h/a:/b:rbind \"c\nProtectHome=tmpfs\nEnvironment=A=\\\nRestrictAddressFamilies=~\nWorkingDirectory=~\nReadWritePaths=+")
	f.Fuzz(func(t *testing.T, text string) {
		if analyse(fstest.MapFS{unitPath: {Data: []byte(text)}}).Subject.Guard(fact.Isolated) == nil {
			t.Error("nothing says whether the unit is a sandbox")
		}
	})
}
