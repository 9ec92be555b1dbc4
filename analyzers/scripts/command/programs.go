package command

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Any program may run its arguments. These tables hold what a name tells beyond that.
const (
	// carriers run a command somewhere among their arguments, and neither confine it nor hand it anything.
	carriers = "tmux screen zellij ssh kubectl devcontainer docker-compose podman-compose watch parallel concurrently ttyd mise nix runuser script expect"
	// passers are carriers too, but more often have an agent's name for another reason, such as that of a task.
	passers = "npm pnpm yarn bun make just task rake turbo nx asdf nvm fnm volta conda micromamba pixi devbox pm2 nodemon watchexec entr " +
		"retry init socat strace ltrace hyperfine asciinema rlwrap arch xterm kitty alacritty wezterm gnome-terminal konsole open oc"
	// confiners put a command in a sandbox.
	confiners = "firejail sandbox-exec nsjail unshare systemd-nspawn systemd-run srt"
	// enterers run a command in a machine or container that has a name, which may be an agent's.
	enterers = "limactl orb distrobox toolbox"

	// nonRunners only print, search, copy, install or administer what their arguments name.
	nonRunners = "echo printf cat tee grep egrep fgrep rg ag sed sd awk jq yq tr cut sort head tail wc diff cmp find fd ls stat file du test [ [[ " +
		"which whereis type hash command man tldr complete compdef compgen alias unalias basename dirname readlink realpath read set wait trap " +
		"cp mv ln rm rmdir mkdir mktemp touch chmod chown chgrp setfacl xattr rsync scp tar zip unzip mount umount codesign stow " +
		"pgrep pkill pidof kill killall ps lsof id groups getent passwd chpasswd chsh useradd userdel usermod adduser deluser addgroup groupadd gpasswd " +
		"apt apt-get apk dnf yum pacman zypper brew port snap winget choco scoop pip pip3 pipx gem nix-env dpkg rpm update-alternatives " +
		"git gh glab curl wget logger notify-send osascript systemctl journalctl launchctl service supervisorctl loginctl security helm ollama bulkhead"
	// messageWords are parts of the names of functions that print, check or collect something.
	messageWords = "log echo print printf say msg message info warn warning error err die fatal fail debug note notice notify usage help hint ok pass " +
		"success step header section title banner status assert check require need has have contains match skip red green yellow blue " +
		"select choose menu arg args flag flags append push"
	// managingVerbs take the name of a thing to act on.
	managingVerbs = "install uninstall reinstall add remove rm delete del update upgrade setup configure config init build create enable disable " +
		"link unlink list ls show get set info status logs stop kill restart pull push login logout use sync test check verify doctor serve generate"
	// namingOptions take a name or a message, and never a command.
	namingOptions = "-u -g -s -t -n -m -a -o --user --group --owner --name --hostname --unit --session --label --tag --title --message --body --text " +
		"--description --agent --agents --ai --tool --client --cli --provider --backend --engine --model --type --target --profile --preset --template " +
		"--image --service --container --filter --only --for --source --format --platform --prompt"
	// commandWords come right before a command.
	commandWords = "run exec launch wrap spawn -c -lc -ic -x -e --command --cmd --run --exec --shell"
	// sessionWords follow an agent's name when it is put to work.
	sessionWords = "${@} ${*} -p --print --prompt --model --resume --continue --output-format exec"
)

func programHas(program, list string) bool {
	parts := strings.FieldsFunc(strings.ToLower(program), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(parts, func(part string) bool { return has.Field(list, part) })
}

// runsNothing reports whether a program's arguments are only names and text.
func runsNothing(program string) bool {
	return has.Field(nonRunners, program) || strings.HasPrefix(program, "-") || programHas(program, messageWords) && !looksConfining(program)
}

func looksConfining(program string) bool {
	return has.Field(confiners, program) ||
		has.Any(strings.ToLower(program), "jail", "sandbox", "wrap", "cage", "confine", "isolate", "fence") && !programHas(program, managingVerbs)
}

func isCarrier(program string) bool {
	return has.Field(carriers, program) || has.Field(passers, program)
}
