package secret

import (
	"strings"

	"agentwatch/internal/text/ascii"
)

// passwordFlag is an option that takes a password on the command line.
type passwordFlag struct {
	name     string
	attached bool // only -pX: with a space, the next word is something else
	cookies  bool // name=value; name=value
	withUser bool // user:password
}

var passwordFlags = map[string][]passwordFlag{
	"curl": {
		{name: "-u", withUser: true}, {name: "-su", withUser: true}, {name: "-sSu", withUser: true}, {name: "-ku", withUser: true},
		{name: "-b", cookies: true}, {name: "--oauth2-bearer"}, {name: "--user", withUser: true}, {name: "--proxy-user", withUser: true},
	},
	"mysql":          {{name: "-p", attached: true}},
	"mariadb":        {{name: "-p", attached: true}},
	"sshpass":        {{name: "-p"}},
	"redis-cli":      {{name: "-a"}},
	"mongosh":        {{name: "-p"}},
	"mongodump":      {{name: "-p"}},
	"docker login":   {{name: "-p"}},
	"podman login":   {{name: "-p"}},
	"az login":       {{name: "-p"}},
	"registry login": {{name: "-p"}},
	"oc login":       {{name: "-p"}},
	"mongorestore":   {{name: "-p"}},
	"ldapsearch":     {{name: "-w"}},
	"ldapmodify":     {{name: "-w"}},
	"ldapadd":        {{name: "-w"}},
	"unzip":          {{name: "-P"}},
	"mosquitto_pub":  {{name: "-P"}}, //nolint:misspell // the program's name
	"mosquitto_sub":  {{name: "-P"}}, //nolint:misspell // the program's name
	"sqlcmd":         {{name: "-P"}},
}

// command looks through the arguments of a program for its password options.
func (s *scanner) command(start, end int, flags []passwordFlag) {
	text := s.text
	end = skip(text, end, 8, isLower) // mysqldump
	if !startsWord(text, start) || skipBlanks(text, end) == end {
		return
	}
	// Where a program's name repeats within one command, its arguments are read once.
	i := end
	if s.commandFlags == &flags[0] {
		i = max(end, s.commandEnd)
	}
	for s.commandFlags = &flags[0]; i < min(len(text), end+1024); i++ {
		s.commandEnd = i
		rest := text[i:]
		if (rest[0] == '\n' || strings.HasPrefix(rest, `\n`)) && !continuesLine(text[:i]) {
			return
		}
		if !isBlank(rest[0]) && (rest[0] != 't' || !isEscapeLetter(text, i)) {
			continue
		}
		if hasAnyPrefix(rest, " | ", " && ", " ; ", " ssh ") {
			return
		}
		for _, flag := range flags {
			if strings.HasPrefix(rest[1:], flag.name) {
				s.flagValue(i+1+len(flag.name), flag)
			}
		}
	}
}

// continuesLine reports whether a line ends in a backslash.
func continuesLine(line string) bool {
	return strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "\\\r") || strings.HasSuffix(line, `\\\r`)
}

func (s *scanner) flagValue(at int, flag passwordFlag) {
	if strings.HasPrefix(s.text[at:], "=") && !flag.attached {
		at++
	} else if !flag.attached {
		at = skipBlanks(s.text, at)
	}
	value := readLiteral(s.text, at)
	if flag.cookies {
		s.cookies(value.start)
		return
	}
	content := s.text[value.start:value.end]
	if !value.quoted {
		content = strings.TrimRight(content, ";)")
	}
	start := value.start
	if flag.withUser {
		user, rest, _ := strings.Cut(content, ":")
		if rest == "" && isToken(user) {
			content = user
		} else {
			start, content = start+len(user)+1, rest
		}
	}
	// "docker run --name mysql -p3306:3306" publishes a port.
	isPorts := strings.Contains(content, ":") && all(content, func(c byte) bool { return ascii.IsDigit(c) || c == ':' || c == '.' })
	if isPassword(content) && !isPorts {
		s.add(KindPassword, start, start+len(content))
	}
}

// piped handles a password that is echoed into the command at text[start:], which reads one from its input.
func (s *scanner) piped(start, end int) {
	from := max(start-longestPassword, 0)
	echo := strings.LastIndex(s.text[from:start], "echo ")
	if echo < 0 || s.text[start:end] == "sudo -s" { // the option that reads a password is -S
		return
	}
	at := from + echo + len("echo ")
	if strings.HasPrefix(s.text[at:], "-n ") {
		at += len("-n ")
	}
	value := readLiteral(s.text[:start], at)
	between := strings.TrimLeft(s.text[value.end:start], `\"' `)
	if !strings.HasPrefix(between, "|") || containsAny(between[1:], "|", ";", "&", "\n", `\n`) {
		return
	}
	if s.text[start:end] == "chpasswd" {
		value.start += strings.IndexByte(s.text[value.start:value.end], ':') + 1
	}
	if isPassword(s.text[value.start:value.end]) {
		s.add(KindPassword, value.start, value.end)
	}
}
