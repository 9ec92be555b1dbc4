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
		`curl https://example.com/login -u bob:PW`, `redis-cli -h mongo -a PW`, `curl --proto https -u bob:PW`, `/^curl -u bob:PW x/`, `curl bob:PW@example.com/a`,
		`SSHPASS=PW sshpass -e ssh`, `REDISCLI_AUTH=PW`, `-H "X-Auth: PW"`, `bob:PW@tcp(db:3306)/app`, `sqlplus bob/PW@db`, `sudo -S ls <<< PW`,
		`CREATE USER a IDENTIFIED BY 'PW'`, `ALTER USER a PASSWORD 'PW'`, `mysqladmin password PW`, `redis-cli AUTH PW`, `htpasswd -b users bob PW`,
		`vault login PW`, `gh secret set DEPLOY --body PW`, `plink -pw PW`, `token=PW,user=bob`, `{"password": "PW"}`, `?token=PW&page=2`,
		`["x","--api-key","PW"]`, `["--token", "PW", "/"]`, "- --token\n- PW\n", "x --token \\\n  PW",
		`npm config set _authToken PW`, `echo -n PW | sudo -S id`, `Bash(PGPASSWORD=PW:*)`, `Bash(sshpass -p PW)`, "The hook runs `redis-cli -a PW`.",
	} {
		if got, want := Redact(strings.ReplaceAll(form, "PW", "hunter22")), strings.ReplaceAll(form, "PW", "[redacted]"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRedactBelowMasksWhatAFlagMayTakeForASecret(t *testing.T) {
	for _, form := range []string{
		"\nx --key PW -v", "\nx --key=PW", "\nx --basic-auth PW", "\n" + `["--key","PW"]`, "\nruns `x --key PW`.", "\nBash(x --creds PW:*)",
		`"--key",` + "\n" + `  "PW", "/"]`, `"--token",` + "\r\n" + `"PW"`, "- --token\n- PW", "x --key \\\n PW", "mysql --password \\\n PW db",
		"\nsort --key 2,2", "\ncurl --key client.pem", "\nx --auth oauth", "\nx --no-auth serve", "\nx --cache-key build", "\nx --key $KEY", "\nx --keyboard plain",
		"gh auth login --with-token\nnpm ci", "x --auth\nmake test", "- --verbose\n- serve",
	} {
		above, line, _ := strings.Cut(form, "\n")
		if got, want := RedactBelow(above, strings.ReplaceAll(line, "PW", "sesame"), nil), strings.ReplaceAll(line, "PW", "[redacted]"); got != want {
			t.Errorf("below %q: got %q, want %q", above, got, want)
		}
	}
}

func TestRedactLeavesNoTailOfAPassword(t *testing.T) {
	for _, text := range []string{`PGPASSWORD=ab,hunter22 psql`, `PGPASSWORD=ab\&hunter22 psql`, `PGPASSWORD=ab\ hunter22 psql`, `-H "Cookie: session=hunter22"`, `sh -c "PGPASSWORD=hunter22("`} {
		if got := Redact(text); strings.Contains(got, "hunter22") {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestRedactLeavesWhatOnlyLooksLikeALogin(t *testing.T) {
	for _, text := range []string{
		`docker run -u 0:0 -p 80:80 agent`, `curl -sS example.com && docker run -u 0:0 agent`, `curl -u bob example.com`, `curl -u bob:$PASSWORD`,
		`mysql -p app`, `["mysql", "-p", "app"]`, "mysql app\nmkdir -pv data", `Bash(curl -u bob:*)`, `Bash(sshpass -p *)`, `Bash(PGPASSWORD=* psql *)`,
		`gh secret set DEPLOY_TOKEN --body "$X"`, `vault login -method=oidc role=dev`, `htpasswd -c users bob`, "Set `automountServiceAccountToken: false`.",
		`["gh", "--with-token"]`, `["--token", "--verbose"]`, "gh auth login --with-token\nnpm ci", `x --key sesame`,
		`echo hello | tee log`, `key: value`, `'API_KEY': os.getenv('API_KEY')`, `token = os.environ["TOKEN"]`,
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
