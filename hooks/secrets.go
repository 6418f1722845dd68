package hooks

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// The tests here lean towards "secret": a flag dropped by mistake costs a
// notice, while a token kept by mistake stays on disk.
const (
	secretWords words = `token secret secrets password passwd passphrase pass pwd key apikey auth authorization
		authtoken accesstoken credential credentials cookie bearer header headers sig signature pat dsn`
	// gluedEndings are secret words that variables have with no mark before them, as in PGPASSWORD and SSHPASS.
	gluedEndings words = "password passwd passphrase pass token secret apikey"
	lookAlikes   words = "bypass compass askpass"
	// A name with such an ending is about a secret, or about the other kind of token.
	harmlessEndings words = "limit budget count helper file path env var vars"
	tokenPrefixes   words = "sk- sk_ ghp_ gho_ ghu_ ghs_ github_pat_ glpat- xoxb- xoxp- AIza AKIA ya29. eyJ"
	shortestToken         = 16
)

// LooksSecret reports whether a command line may hold a secret, and so must not be stored.
// It is a best effort: a password that nothing marks as one passes.
func LooksSecret(argv []string) bool {
	line := strings.Join(argv, " ")
	return holdsSecret(line) || hasPasswordFlag(line)
}

// passwordFlags are the flags that take a password though their names do not say so.
var passwordFlags = []struct {
	programs words
	letters  string
	long     words
	// attached means that the password follows with no space, and that the flag alone asks for one.
	attached bool
}{
	{programs: "mysql mysqladmin mysqldump mysqlimport mysqlsh mariadb mariadb-admin mariadb-dump 7z 7za rar unrar", letters: "p", attached: true},
	{programs: "sshpass mongo mongosh mongodump mongorestore mycli cqlsh login", letters: "p"}, // the last as in docker login
	{programs: "curl", letters: "uUb", long: "--user --proxy-user"},
	{programs: "smbclient rpcclient", letters: "U", long: "--user"},
	{programs: "redis-cli valkey-cli http https xh", letters: "a"},
	{programs: "sqlcmd bcp ipmitool mosquitto_pub mosquitto_sub zip unzip", letters: "P"}, //nolint:misspell // that is its name
	{programs: "ldapsearch ldapadd ldapmodify ldapdelete", letters: "w"},
	{programs: "htpasswd", letters: "b"},
}

// hasPasswordFlag looks after each of those programs wherever it is named, since sudo, ssh or a shell may run it.
func hasPasswordFlag(line string) bool {
	all := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(";&|(`", r) })
	for _, known := range passwordFlags {
		named := false
		for _, word := range all {
			name, _, _ := strings.Cut(word, "=")
			cluster := word[:len(word)-len(strings.TrimLeftFunc(strings.TrimPrefix(word, "-"), unicode.IsLetter))] // as in curl -su
			switch {
			case !named:
				named = known.programs.has(filepath.Base(strings.TrimLeft(word, `"'`)))
			case known.attached && len(word) > 2 && strings.HasPrefix(word, "-"+known.letters),
				!known.attached && isFlag(word) && strings.ContainsAny(cluster, known.letters),
				known.long.has(name):
				return true
			}
		}
	}
	return false
}

// MayHoldPrompt reports whether a command line has a phrase for an argument, other than code for a shell.
func MayHoldPrompt(argv []string) bool {
	p := programOf(argv)
	if shells.has(p.name()) && len(p.args) <= 2 {
		return false
	}
	return slices.ContainsFunc(p.args, func(arg string) bool { return strings.ContainsFunc(arg, unicode.IsSpace) })
}

// secretName reports whether a flag, variable or key of this name holds a secret.
func secretName(name string) bool {
	parts := nameParts(name)
	if len(parts) == 0 || harmlessEndings.has(parts[len(parts)-1]) || strings.HasSuffix(name, "env_key") {
		return false
	}
	return slices.ContainsFunc(parts, func(part string) bool {
		return secretWords.has(part) || !lookAlikes.has(part) && gluedEndings.some(func(ending string) bool { return strings.HasSuffix(part, ending) })
	})
}

// nameParts splits snake_case, kebab-case and camelCase into lower-case words.
func nameParts(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	return strings.Fields(spaced.String())
}

// holdsSecret scans text of any syntax (JSON, TOML, a URL, a header) for a
// well-known kind of token, a secret's name given a value, or a URL's login.
func holdsSecret(text string) bool {
	inWord := func(r rune) bool { return isAlnum(r) || strings.ContainsRune("_-.", r) }
	for rest := text; ; {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return !inWord(r) })
		if rest == "" {
			return false
		}
		after := strings.TrimLeftFunc(rest, inWord)
		if secretAt(rest[:len(rest)-len(after)], after) {
			return true
		}
		rest = after
	}
}

func secretAt(word, after string) bool {
	if len(word) >= shortestToken && tokenPrefixes.some(func(p string) bool { return strings.HasPrefix(word, p) }) {
		return true
	}
	if address, ok := strings.CutPrefix(after, "://"); ok {
		end := strings.IndexAny(address, "@/ \"'")
		return end >= 0 && address[end] == '@'
	}
	if strings.HasPrefix(after, ":*") { // a permission rule, such as Bash(gh auth:*)
		return false
	}
	next := strings.TrimLeft(after, `"'\ `)
	assigned := strings.HasPrefix(next, ":") || strings.HasPrefix(next, "=")
	return (assigned || isFlag(word) || word == "Bearer") && secretName(word)
}
