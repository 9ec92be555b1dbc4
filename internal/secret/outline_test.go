package secret

import "testing"

func TestOutlineKeepsOnlyWhatCannotBeAPassword(t *testing.T) {
	for command, want := range map[string]string{
		`npx -y notes@1.2.3 --port 80`:                      `npx -y notes@1.2.3 --port …`,
		`"$CLAUDE_PROJECT_DIR"/hooks/a.sh && npm run a:fix`: `"$CLAUDE_PROJECT_DIR"/hooks/a.sh && npm run a:fix`,
		`python3 -m notes.server --root /srv/notes`:         `python3 -m notes.server --root /srv/notes`,
		`mysql -u root -psesame`:                            `mysql -u … -p…`,
		`x --key sesame --auth=bob:sesame -p "open sesame"`: `x --key … --auth… -p …`,
		`A=sesame B="open sesame now" x`:                    `A=… B=…`,
		`A=sesame x serve`:                                  `A=… x serve`,
		`echo sesame | x login`:                             `echo … | x login`,
		`x scott/sesame@db:1521/a Sesame1`:                  `x …`,
		`x postgres://bob:open/sesame@db.example.com/a`:     `x postgres://db.example.com/a`,
		`curl https://example.com:8443/bot12:sesame/send`:   `curl https://example.com:8443/[redacted]/send`,
		`https://sesame@example.com/v1/mcp?k=sesame#sesame`: `https://example.com/v1/mcp`,
		`https://example.com/s/s3same/mcp`:                  `https://example.com/s/[redacted]/mcp`,
	} {
		if got := Outline(command, func(word string) bool { return word == "notes@1.2.3" }); got != want {
			t.Errorf("%s: %s, want %s", command, got, want)
		}
	}
}

func TestLineHidesTheDefaultOfACredential(t *testing.T) {
	for line, want := range map[string]string{
		`A: ${DB_PASSWORD:-sesame}`: `A: ${DB_PASSWORD:-[redacted]}`,
		`A: ${DB_PASSWORD:-${B}}`:   `A: ${DB_PASSWORD:-${B}}`,
		`A: ${PORT:-sesame}`:        `A: ${PORT:-sesame}`,
	} {
		if got := RedactLine(line, nil); got != want {
			t.Errorf("%s: %s, want %s", line, got, want)
		}
	}
}

func TestMessageKeepsTheFileOfAnAddressAndNotItsToken(t *testing.T) {
	const file = "/snapshot.storage.k8s.io_volumesnapshotclasses.yaml` runs."
	if got := RedactAddresses("`https://example.com/9f8e7d6c5b4a39281706f5e4" + file); got != "`https://example.com/[redacted]"+file {
		t.Error(got)
	}
}
