// Package scrub makes text from logs safe to show: no secrets, no control characters and, on
// request, no names of hosts or users.
package scrub

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"sparkgc/parser/sparkconf"
)

// Mask stands for a secret.
const Mask = "[redacted]"

type rule struct {
	pattern *regexp.Regexp
	with    string
}

// secretRules mask values by the name before them, by their place in a URL, or by their own shape.
var secretRules = sync.OnceValue(func() []rule {
	const (
		name  = `[\w.-]*(?:` + sparkconf.SecretWords + `|sig)[\w.-]*`
		value = `(?:"[^"]*"?|'[^']*'?|\{[^}]*\}?|[^\s"']+)`
	)
	var rules []rule
	for _, pair := range [][2]string{
		{`(?i)(://)[^\s/@:]*:[^\s@]*@(?:[^\s/@]*@)*`, "${1}" + Mask + "@"},
		{`(?i)((?:https?|git|ssh)://)[^\s/@:\[]+@`, "${1}" + Mask + "@"},
		{`(?i)(jdbc:oracle:\w+:)[^\s/@]+/[^\s@]+@`, "${1}" + Mask + "@"},
		{`(?i)\b(bearer|basic)\s+[\w.~+/=-]{8,}`, "$1 " + Mask},
		{`(?i)"(-D` + name + `=)[^"]*"`, `"${1}` + Mask + `"`},
		{`(?i)(` + name + `\\?["']?\s*(?:=|->|%3D)\s*\\?)` + value, "${1}" + Mask},
		{`(?i)((?:secret|passw(?:or)?d|passphrase|pwd|token|credentials?|(?:api|access|account|private)[._ -]?key|authorization|cookie)` +
			`\\?["']?\s*(?::|\sis\s)\s*\\?)` + value, "${1}" + Mask},
		{`(?i)((?:^|\s)--?` + name + `"?\s+)(?:"[^"]*"?|'[^']*'?|[^\s-]\S*)`, "${1}" + Mask},
		// A property as a defaults file or spark-submit --verbose writes it.
		{`(?i)(\b(?:spark|fs)\.` + name + `(?:[ \t]+|[,:] ?))[^\s)\[]+`, "${1}" + Mask},
		{`(?i)(identified\s+by\s+|password\s+)(?:"[^"]*"?|'[^']*'?)`, "${1}" + Mask},
		{`-----BEGIN [A-Z ]*PRIVATE KEY.*`, Mask},
		{`\b(?:A[KS]IA[0-9A-Z]{16}|eyJ[\w-]{8,}\.[\w.-]+|gh[pousr]_\w{20,}|github_pat_\w+|glpat-[\w-]+|dapi[0-9a-f]{32}|xox[a-z]-[\w-]+|` +
			`AIza[\w-]{30,}|sk[-_](?:live_)?[\w-]{20,})`, Mask},
	} {
		rules = append(rules, rule{regexp.MustCompile(pair[0]), pair[1]})
	}
	return rules
})

// Every secret rule needs one of these, which most text lacks. Compiling the rules takes longer
// than reading a small log.
var secretSigns = append(strings.Split(sparkconf.SecretWords, "|"),
	"sig=", "sig%", "@", "bearer", "basic ", "identified", "akia", "asia", "eyj", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat", "glpat-", "dapi", "xox", "aiza", "sk-", "sk_")

// Scrubber cleans the text of one application.
type Scrubber struct {
	secrets *strings.Replacer
	names   *Anonymizer
}

// New returns a scrubber that also masks the given values wherever they stand. names may be nil.
func New(secrets []string, names *Anonymizer) *Scrubber {
	s := &Scrubber{names: names}
	if len(secrets) > 0 {
		var pairs []string
		for _, secret := range longestFirst(secrets) {
			pairs = append(pairs, secret, Mask)
		}
		s.secrets = strings.NewReplacer(pairs...)
	}
	return s
}

func longestFirst(texts []string) []string {
	return slices.SortedFunc(slices.Values(texts), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
}

// Text returns text as a report may show it.
func (s *Scrubber) Text(text string) string {
	if s.secrets != nil {
		text = s.secrets.Replace(text)
	}
	text = strings.Map(printable, text)
	lower := strings.ToLower(text)
	if slices.ContainsFunc(secretSigns, func(sign string) bool { return strings.Contains(lower, sign) }) {
		for _, rule := range secretRules() {
			text = rule.pattern.ReplaceAllString(text, rule.with)
		}
	}
	if s.names != nil {
		text = s.names.replace(text)
	}
	return text
}

// printable replaces what a terminal would obey, or what could reorder the text around it.
func printable(r rune) rune {
	switch {
	case r == '\n' || r == '\t' || r == '\r' || r == '\u2028' || r == '\u2029':
		return ' '
	case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\ufffe' || r == '\uffff':
		return unicode.ReplacementChar
	}
	return r
}

// All cleans every string reachable from a pointer, so that a field added later cannot be
// forgotten.
func All[T any](s *Scrubber, value *T) { s.walk(reflect.ValueOf(value)) }

func (s *Scrubber) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			s.walk(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				s.walk(field)
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			s.walk(v.Index(i))
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			entry := reflect.New(v.Type().Elem()).Elem()
			entry.Set(v.MapIndex(key))
			s.walk(entry)
			v.SetMapIndex(key, entry)
		}
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() { // A named type holds the program's own words.
			v.SetString(s.Text(v.String()))
		} else {
			v.SetString(strings.Map(printable, v.String()))
		}
	default:
	}
}
