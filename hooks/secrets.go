package hooks

import (
	"slices"
	"strings"
	"unicode"
)

// The tests here lean towards "secret": a flag dropped by mistake costs a
// notice, while a token kept by mistake stays on disk.
const (
	secretWords words = `token secret secrets password passwd passphrase pass pwd key apikey auth authorization
		authtoken accesstoken credential credentials cookie bearer header headers sig signature pat dsn`
	// A name with such an ending is about a secret, or about the other kind of token.
	harmlessEndings words = "limit budget count helper file path env var vars"
	tokenPrefixes   words = "sk- sk_ ghp_ gho_ ghu_ ghs_ github_pat_ glpat- xoxb- xoxp- AIza AKIA ya29. eyJ"
	shortestToken         = 16
)

// LooksSecret reports whether a command line may hold a secret, and so must not be stored.
func LooksSecret(argv []string) bool { return holdsSecret(strings.Join(argv, " ")) }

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
	return slices.ContainsFunc(parts, secretWords.has)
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
