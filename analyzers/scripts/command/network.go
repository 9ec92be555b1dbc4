package command

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A download is a command that fetches a URL.
type download struct {
	url    string
	origin fact.Origin
	// release is the version that an installer is asked for.
	release fact.Release
}

// A client is a program that fetches URLs.
type client struct {
	programs, valued string
	// output are the options that name the file to write, and insecure those that skip certificate checks.
	output, insecure string
}

// clients has the options of curl and Wget.
var clients = []client{
	{
		programs: "curl", output: "-o --output", insecure: "-k --insecure",
		valued: "-o -d -F -H -T -X -u -A -e -b -c -m -w -x -K -r -C -D -E -P -Q -t -U -y -Y -z --output --data --data-binary --data-raw --data-urlencode --json --form " +
			"--header --upload-file --request --user --user-agent --referer --cookie --max-time --connect-timeout --write-out --proxy " +
			"--proto --retry --retry-delay --retry-max-time --cacert --cert --key --unix-socket --resolve --output-dir",
	},
	{
		programs: "wget", output: "-O --output-document", insecure: "--no-check-certificate",
		valued: "-O -o -P -T -t -U -a -e -i -l -w -A -B -D -I -Q -R -X --output-document --directory-prefix --header --post-data --post-file --body-file --timeout --tries",
	},
	{programs: "http https xh fetch aria2c", output: "-o --output", valued: "-o --output"},
	{programs: "iwr irm Invoke-WebRequest Invoke-RestMethod", output: "-OutFile", valued: "-OutFile"},
}

var (
	// rawSenders send their input over the network without a URL.
	rawSenders  = set("nc ncat netcat socat telnet ssh scp sftp ftp mail sendmail dig nslookup")
	bodyOptions = set("-d -F --data --data-binary --data-raw --data-urlencode --json --form --post-data")
)

func clientOf(program string) (client, bool) {
	if i := slices.IndexFunc(clients, func(known client) bool { return has.Field(known.programs, program) }); i >= 0 {
		return clients[i], true
	}
	return client{}, false
}

// network states what a command contacts, and remembers what it downloads.
func (c call) network() {
	known, isClient := clientOf(c.program)
	if !isClient {
		return
	}
	found, operands := argv.Anywhere(c.words[1:], known.valued)
	urls := slices.DeleteFunc(append(operands, found.Values("--url")...), func(word shell.Word) bool { return word.Text == "" })
	if len(urls) == 0 {
		return
	}
	url := urls[max(slices.IndexFunc(urls, hasScheme), 0)]
	fetched := download{url: url.Text, origin: c.origin(c.words[0])}
	if c.isDownload(c.command) {
		// The command downloads whichever client it picks.
		fetched.origin.Condition = c.condition
	}
	c.downloads[c.command] = fetched
	c.budget.Spend(downloadCost)
	files := shell.Texts(found.Values(set(known.output)...))
	if len(files) == 0 && (c.program == "wget" || found.Has("-O", "--remote-name")) {
		name, _, _ := strings.Cut(path.Base(url.Text), "?")
		files = []string{path.Join(append(shell.Texts(found.Values("-P", "--directory-prefix", "--output-dir")), name)...)}
	}
	for _, file := range files {
		c.writers[shell.Resolve(file, c.dir)] = c.command
	}
	if !c.onHost() {
		return
	}
	c.postedKeys(slices.Concat(urls, found.Values(bodyOptions...)))
	for _, each := range urls {
		if hasScheme(each) {
			c.subject.Add(&fact.Endpoint{Origin: c.origin(each), URL: each.Text, Use: fact.ForCommand})
		}
	}
	for _, flag := range found.Values(set(known.insecure)...) {
		origin := c.origin(flag).WithFix(remedy.TrustAuthorityInstead.With(strings.Join(set(known.insecure), "` or `")))
		c.subject.Add(&fact.Safeguard{Origin: origin, Name: fact.VerifiedTLS, Detail: "`" + c.program + "`"})
	}
}

func hasScheme(word shell.Word) bool {
	scheme, _, found := strings.Cut(strings.ToLower(word.Text), "://")
	return found && has.Field("http https ftp ws wss", scheme)
}

// runsFetched reports whether a script's name is really a URL, a process substitution or a downloaded file.
func (c call) runsFetched(file shell.Word) bool {
	if hasScheme(file) {
		c.remoteScript(download{url: file.Text, origin: c.origin(file)})
		return true
	}
	if writer := c.writers[shell.Resolve(file.Text, c.dir)]; writer != nil {
		_, direct := c.downloads[writer]
		return c.runsOutputOf([]*shell.Command{writer}) || direct
	}
	if strings.HasPrefix(file.Text, "<(") {
		c.runsOutput(file)
		return true
	}
	return false
}

// runsAnswer reads a command that is itself a server's answer, as in `$(curl URL)`.
func (c call) runsAnswer() {
	if program := c.words[0]; program.IsOutput() && !strings.Contains(program.Text, "/") {
		c.runsOutputOf(slices.DeleteFunc(program.Producers(), func(producer *shell.Command) bool { return !c.isDownload(producer) }))
	}
}

// runsOutput reads code that other commands print.
func (c call) runsOutput(code shell.Word) {
	if !c.runsOutputOf(code.Producers()) && c.onHost() {
		c.unread(c.words[0], flaw.RunsCommandOutput)
	}
}

// runsOutputOf states each download that reaches an interpreter, through any filters.
func (c call) runsOutputOf(producers []*shell.Command) (remote bool) {
	for command := range c.upstream(producers, c.writers, c.isDownload) {
		if fetched, found := c.downloads[command]; found {
			fetched.release = fact.ExactRelease(c.words[len(c.words)-1].Text)
			c.remoteScript(fetched)
			remote = true
		}
	}
	return remote
}

func (c call) isDownload(command *shell.Command) bool {
	_, found := c.downloads[command]
	return found
}

func (r reader) remoteScript(fetched download) {
	r.agentInstaller(fetched)
	if r.phase != fact.PhaseManual {
		r.subject.Add(&fact.RemoteScript{Origin: fetched.origin, URL: fetched.url, Phase: r.phase})
	}
}
