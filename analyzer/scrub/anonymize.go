package scrub

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/netip"
	"regexp"
	"strings"
	"sync"
)

// Anonymizer replaces host names, addresses and user names. One name always gets the same stand-in,
// whichever application or goroutine meets it.
type Anonymizer struct {
	known map[string]string // name to kind
}

// key is drawn anew for each run: with a fixed one, anyone could hash a guess and compare.
var key = sync.OnceValue(rand.Text)

// Knowing returns an anonymizer that also replaces these names wherever they stand as words.
func (a *Anonymizer) Knowing(hosts, users []string) *Anonymizer {
	if a == nil {
		return nil
	}
	known := map[string]string{}
	for _, host := range hosts {
		if _, err := netip.ParseAddr(host); err != nil {
			short, _, _ := strings.Cut(host, ".")
			known[host], known[short] = "host", "host"
		}
	}
	for _, user := range users {
		known[user] = "user"
	}
	// Service accounts name nobody, and their names are words of the report itself.
	for _, word := range []string{"spark", "yarn", "hadoop", "driver", "executor", "localhost", ""} {
		delete(known, word)
	}
	return &Anonymizer{known}
}

func (a *Anonymizer) standIn(kind, name string) string {
	if _, err := netip.ParseAddr(name); err != nil && kind == "host" {
		name, _, _ = strings.Cut(name, ".") // A host's short and full names are one host.
	}
	mac := hmac.New(sha256.New, []byte(key()))
	mac.Write([]byte(name))
	return kind + "-" + hex.EncodeToString(mac.Sum(nil)[:3])
}

var namePatterns = sync.OnceValue(func() (patterns struct{ placed, address, word *regexp.Regexp }) {
	patterns.placed = regexp.MustCompile(`(?i)(://(?:[^\s/@]*@)?|\w@|/home/|/Users/|/user/|/usercache/|user(?:\.?name)?=)([a-z0-9_][\w.-]*)`)
	patterns.address = regexp.MustCompile(`(?i)\b(?:\d{1,3}(?:\.\d{1,3}){3}|(?:ip|ec2)(?:-\d{1,3}){4}(?:\.[a-z][\w-]*)*|` +
		`(?:[\w-]+\.)+(?:com|net|org|io|internal|local|corp|lan|cloud)\b(?:[^.\w]|\.?$))|[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7}`)
	patterns.word = regexp.MustCompile(`[\w.-]+`)
	return patterns
})

func (a *Anonymizer) replace(text string) string {
	patterns := namePatterns()
	text = patterns.placed.ReplaceAllStringFunc(text, func(match string) string {
		parts := patterns.placed.FindStringSubmatch(match)
		if strings.Contains(parts[1], "://") || strings.HasSuffix(parts[1], "@") {
			return parts[1] + a.standIn("host", parts[2])
		}
		return parts[1] + a.standIn("user", parts[2])
	})
	text = patterns.address.ReplaceAllStringFunc(text, func(match string) string {
		if _, err := netip.ParseAddr(match); err == nil {
			return a.standIn("host", match)
		}
		name := patterns.word.FindString(match)
		if !strings.ContainsAny(name, ".-") || strings.Trim(name, "0123456789.") == "" { // a clock, or a version
			return match
		}
		return a.standIn("host", name) + match[len(name):]
	})
	if len(a.known) == 0 {
		return text
	}
	return patterns.word.ReplaceAllStringFunc(text, a.replaceKnown)
}

// replaceKnown finds names in a word such as "wk-14_8041.log", between its punctuation.
func (a *Anonymizer) replaceKnown(word string) string {
	boundary := func(i int) bool { return i < 0 || i >= len(word) || strings.IndexByte("._-", word[i]) >= 0 }
	for start := range len(word) {
		for end := len(word); end > start && boundary(start-1); end-- {
			if kind, ok := a.known[word[start:end]]; ok && boundary(end) {
				return word[:start] + a.standIn(kind, word[start:end]) + a.replaceKnown(word[end:])
			}
		}
	}
	return word
}
