package secret

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A login is how some programs take a password on their command line, under a flag whose name does not say so.
type login struct {
	programs string
	// flags take the password, and attached ones only in their own word: `mysql -pPASSWORD`.
	flags, attached string
	// cookies take `name=value`, or else the name of a file.
	cookies string
	// pairs take a user, the separator and the password.
	pairs, separator string
	// words are subcommands that take it, and addresses the separator in an operand such as `user:password@host`.
	words, addresses string
	// lastOperand is the password under the flag -b.
	lastOperand bool
}

var logins = []login{
	{programs: "curl", flags: "--oauth2-bearer --tlspassword", cookies: "-b --cookie", pairs: "-u --user -U --proxy-user -E --cert", separator: ":", addresses: ":"},
	{programs: "sqlplus expdp impdp", addresses: "/"},
	{programs: "htpasswd", lastOperand: true},
	{programs: "plink pscp psftp putty", flags: "-pw"},
	{programs: "vault bao", words: "login unseal"},
	{programs: "secret", flags: "-b --body"},
	{programs: "http https xh", pairs: "-a --auth", separator: ":"},
	{programs: "mysql mysqldump mysqladmin mysqlimport mysqlshow mysqlcheck mysqlsh mariadb mariadb-dump mariadb-admin 7z 7za 7zz rar unrar", attached: "-p", words: "password"},
	{programs: "redis-cli valkey-cli keydb-cli redis-benchmark", flags: "-a", words: "AUTH auth"},
	{programs: "redis-server valkey-server", flags: "--requirepass --masterauth"},
	// `login` is the subcommand of docker, podman, helm, oc, az and cf.
	{programs: "login sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell rabbitmqadmin twine", flags: "-p"},
	{programs: "sqlcmd bcp osql mosquitto_pub mosquitto_sub zip unzip ipmitool", flags: "-P"},
	{programs: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd add-generic-password add-internet-password", flags: "-w"},
	{programs: "ssh-keygen", flags: "-N -P"},
	{programs: "openssl", flags: "-k"},
	{programs: "keytool jarsigner", flags: "-storepass -keypass"},
	{programs: "skopeo podman buildah", pairs: "--creds --src-creds --dest-creds", separator: ":"},
	{programs: "etcdctl", pairs: "--user", separator: ":"},
	{programs: "smbclient rpcclient smbget", pairs: "-U --user", separator: "%"},
	{programs: "lftp", pairs: "-u", separator: ","},
}

// setters take a key and then its value: `aws configure set aws_secret_access_key VALUE`.
var setters = []string{"set", "config", "setx", "setenv"}

// stdinMarks show that what is piped into a command is a password.
var stdinMarks = []string{"--password-stdin", "--with-token", "--with-api-key", "sudo -S", "chpasswd"}

var loginOf = func() map[string]*login {
	byProgram := map[string]*login{}
	for i := range logins {
		for program := range strings.FieldsSeq(logins[i].programs) {
			byProgram[program] = &logins[i]
		}
	}
	return byProgram
}()

// wordBreaks part the words of a command, whether it is written for a shell, as a JSON or YAML list, or inside a sentence.
const wordBreaks = " \t\r\n\"'`\\,[]();|&<>"

// argumentValues finds the passwords that only their place in a command line gives away.
func argumentValues(text string) []Match {
	var matches []Match
	var command commandScan
	var isBreak [256]bool
	for i := range len(wordBreaks) {
		isBreak[wordBreaks[i]] = true
	}
	for start := 0; start < len(text); {
		length := 0
		for start+length < len(text) && !isBreak[text[start+length]] {
			length++
		}
		if length == 0 {
			if match := hereString(text, start); match.End > match.Start && !IsPlaceholder(text[match.Start:match.End]) {
				matches = append(matches, match)
			}
			command.pass(text, start)
			start++
			continue
		}
		end := start + length
		if match := command.read(text, start, end); match.End > match.Start && !IsPlaceholder(text[match.Start:match.End]) {
			matches, end = append(matches, match), max(end, match.End)
		}
		start = end
	}
	return matches
}

// A commandScan follows the command that a text is in the middle of.
type commandScan struct {
	login *login
	// quote is the one that was opened since the command began, inside which no operator ends it.
	quote     byte
	isSetting bool
	afterFlag bool
	// isBatch says that a flag has put the password among the operands.
	isBatch bool
}

// pass takes a byte between words.
func (c *commandScan) pass(text string, at int) {
	switch b := text[at]; {
	case b == c.quote:
		c.quote = 0
	case c.quote != 0:
	case b == '"' || b == '\'':
		c.quote = b
	case b == ';' || b == '|' || b == '&' || b == '\n' && !continues(text, at):
		*c = commandScan{}
	}
}

// continues reports whether a command goes on past a line end: after a backslash or a comma, or with a flag or list item.
func continues(text string, lineEnd int) bool {
	const indent = 64
	next := strings.TrimLeft(text[lineEnd+1:min(lineEnd+1+indent, len(text))], " \t")
	return lineEnd > 0 && (text[lineEnd-1] == '\\' || text[lineEnd-1] == ',') || strings.HasPrefix(next, "-")
}

// read takes a word, and returns the password that it introduces, if any.
func (c *commandScan) read(text string, start, end int) Match {
	word := text[start:end]
	program := strings.TrimLeft(path.Base(word[strings.LastIndexByte(word, '=')+1:]), "^")
	// A host, an address or a flag's value may have a program's name.
	isArgument := c.login != nil && (c.afterFlag || strings.ContainsAny(word, ":.") && strings.Contains(word, "/") && word[0] != '/' && word[0] != '.')
	c.afterFlag = word[0] == '-' && word != "--"
	switch {
	case word[0] == '-':
		return c.readFlag(text, start, end)
	case c.login != nil && has.Field(c.login.words, word):
		if match := argumentAfter(text, end, "password"); !strings.Contains(text[match.Start:match.End], "=") {
			return match
		}
	case strings.EqualFold(word, "BY") && has.AnySuffix(strings.ToUpper(text[max(start-len("IDENTIFIED "), 0):start]), "IDENTIFIED "), word == "PASSWORD":
		return quotedAfter(text, end)
	case loginOf[program] != nil && !isArgument:
		*c = commandScan{login: loginOf[program]}
	case c.login != nil && c.login.addresses != "" && strings.Contains(word, "@") && !strings.Contains(word, "://"):
		return beforeHost(word, start, c.login.addresses)
	case strings.Contains(word, "@") && has.AnyPrefix(text[start+strings.LastIndexByte(word, '@'):], "@tcp(", "@unix("):
		return beforeHost(word, start, ":")
	case c.login != nil && c.login.lastOperand && endsCommand(text[end:]) && c.isBatch:
		return Match{Start: start, End: start + len(strings.TrimRight(word, ruleEnds)), Name: "password"}
	case slices.Contains(setters, word):
		c.isSetting = true
	case c.isSetting && !strings.Contains(word, "=") && !strings.HasSuffix(word, ":") && strings.ContainsAny(word, "_.") && IsCredentialName(word):
		return argumentAfter(text, end, word)
	case word == "echo" || word == "printf":
		return pipedPassword(text, end)
	}
	return Match{}
}

func (c *commandScan) readFlag(text string, start, end int) Match {
	flag, _, _ := strings.Cut(text[start:end], "=")
	if c.login != nil {
		c.isBatch = c.isBatch || !strings.HasPrefix(flag, "--") && strings.Contains(flag, "b")
		// A short flag may lead its value, or end a cluster: `-uUSER`, `-sSu USER`.
		for _, spelling := range []struct {
			flag  string
			after int
		}{{flag, start + len(flag)}, {flag[:min(len(flag), 2)], start + 2}, {lastOfCluster(flag), end}} {
			if match, takes := c.login.valueOf(text, spelling.flag, spelling.after); takes {
				return match
			}
		}
	}
	// Go and Java programs spell a long flag with one dash. With two, namedValues has it unless its value is set apart.
	isOwn := len(flag) > len("-pass") && flag[1] != '-' || isListed(text[end:]) || strings.HasPrefix(text[end:], " \\\n")
	if isOwn && flag == text[start:end] && IsCredentialName(flag) {
		return argumentAfter(text, end, flag)
	}
	return Match{}
}

func lastOfCluster(flag string) string {
	if len(flag) < len("-su") || flag[1] == '-' {
		return ""
	}
	return "-" + flag[len(flag)-1:]
}

// valueOf returns the password after a flag that ends at an offset, and whether the flag takes one.
func (l *login) valueOf(text, flag string, after int) (Match, bool) {
	const name = "password"
	isIn := func(flags string) bool { return has.Field(flags, flag) }
	switch {
	case isIn(l.attached) && after < len(text) && !strings.ContainsAny(text[after:after+1], " \t\n") && !closesWord(text, after-len(flag), after):
		return argumentAfter(text, after, name), true
	case isIn(l.flags):
		return argumentAfter(text, after, name), true
	case isIn(l.cookies):
		if cookie := argumentAfter(text, after, name); strings.Contains(text[cookie.Start:cookie.End], "=") {
			return cookie, true
		}
		return Match{}, true
	case !isIn(l.pairs):
		return Match{}, false
	}
	pair := argumentAfter(text, after, name)
	user, _, hasPassword := strings.Cut(text[pair.Start:pair.End], l.separator)
	rest := pair.Start + len(user) + len(l.separator)
	switch {
	case looksRandom(user):
		// Some services take their key as the user's name.
		return pair, true
	case hasPassword && rest < pair.End:
		pair.Start = rest
		return pair, true
	case strings.HasPrefix(text[pair.End:], l.separator+"'"), strings.HasPrefix(text[pair.End:], l.separator+`"`):
		return argumentAfter(text, pair.End+len(l.separator), name), true
	}
	return Match{}, true
}

// closesWord reports whether the quote after a word is the end of the one before it.
func closesWord(text string, start, end int) bool { return start > 0 && text[start-1] == text[end] }

// argumentAfter returns the extent of the next argument, without its quotes. A further flag is none.
func argumentAfter(text string, from int, name string) Match {
	rest := strings.TrimLeft(text[from:], " \t\r\n=,\\\"'")
	if strings.Contains(text[from:len(text)-len(rest)], "\n") && strings.HasPrefix(rest, "- ") {
		rest = strings.TrimLeft(rest[1:], " \"'") // the next item of a YAML list
	}
	start, stops := len(text)-len(rest), " \t\n\"'`;|&<>"
	if quote := text[start-1 : start]; start > from && (quote == `"` || quote == "'") {
		stops = quote + "`\n"
	}
	if length := strings.IndexAny(rest, stops); length >= 0 {
		rest = rest[:length]
	}
	if strings.HasPrefix(rest, "-") {
		return Match{}
	}
	return Match{Start: start, End: start + len(strings.TrimRight(rest, ruleEnds+`,]\`)), Name: name}
}

// pipedPassword returns what an `echo` that ends at an offset prints, if the next command takes that as a password.
func pipedPassword(text string, from int) Match {
	line, _, _ := strings.Cut(text[from:min(from+lineReach, len(text))], "\n")
	printed, reader, _ := strings.Cut(line, "|")
	if strings.ContainsAny(printed, ";&") || !slices.ContainsFunc(stdinMarks, func(mark string) bool { return strings.Contains(reader, mark) }) {
		return Match{}
	}
	for _, lead := range []string{" -n", " %s", " '%s'", ` "%s"`} {
		if strings.HasPrefix(printed, lead+" ") {
			from += len(lead)
		}
	}
	return argumentAfter(text, from, "password")
}
