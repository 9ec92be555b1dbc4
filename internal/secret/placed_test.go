package secret

import (
	"slices"
	"strings"
	"testing"
)

func TestRedactMasksAPasswordByItsPlace(t *testing.T) {
	for _, form := range []string{
		`curl -u bob:PW https://example.com`, `curl -ubob:PW`, `curl -fsSu "bob:PW"`, `curl --user=bob:PW`, `curl -u bob:'PW'`,
		`curl -H "Cookie: a; b" -u bob:PW`, "curl \\\n  -u bob:PW", `["curl", "-u", "bob:PW"]`, "- curl\n- -u\n- bob:PW\n", `"curl -u \"bob:PW\""`,
		`/usr/bin/mysql -pPW app`, `mysql -p'PW'`, `["mysql", "-pPW"]`, `smbclient -U bob%PW`, `helm registry login -p PW`, `influx -password PW`,
		`npm config set _authToken PW`, `echo -n PW | sudo -S id`, `Bash(PGPASSWORD=PW:*)`, `Bash(sshpass -p PW)`, "The hook runs `redis-cli -a PW`.",
	} {
		if got, want := Redact(strings.ReplaceAll(form, "PW", "hunter22")), strings.ReplaceAll(form, "PW", "[redacted]"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRedactLeavesWhatOnlyLooksLikeALogin(t *testing.T) {
	for _, text := range []string{
		`docker run -u 0:0 -p 80:80 agent`, `curl -sS example.com && docker run -u 0:0 agent`, `curl -u bob example.com`, `curl -u bob:$PASSWORD`,
		`mysql -p app`, `["mysql", "-p", "app"]`, "mysql app\nmkdir -pv data", `Bash(curl -u bob:*)`, `Bash(sshpass -p *)`, `Bash(PGPASSWORD=* psql *)`,
		`gh secret set DEPLOY_TOKEN --body x`, `echo hello | tee log`, `key: value`,
	} {
		if got := Redact(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestRedactWordsKeepsWhatARuleMeans(t *testing.T) {
	for written, want := range map[string]string{
		`curl -H "Authorization: Bearer hunter22" *`: `curl -H "Authorization: Bearer [redacted]" *`,
		`psql --password hunter22*`:                  `psql --password [redacted]*`,
		`gh --token *`:                               `gh --token *`,
		`TOKEN= python3 *`:                           `TOKEN= python3 *`,
	} {
		if got := RedactWords(strings.Fields(written)); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
