package secret

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
)

const (
	mostSecrets  = 200
	longestValue = 16 << 10
)

// Parse reads {"name": "value"} or {"name": {"value", "totp", "allowedHosts"}}. No error quotes a value.
func Parse(table string) (*Vault, error) {
	var entries map[string]json.RawMessage
	if err := json.Unmarshal([]byte(table), &entries); err != nil && strings.TrimSpace(table) != "" {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("not valid JSON at byte %d", syntax.Offset)
		}
		return nil, errors.New(`not a JSON object such as {"name": "value"}`)
	}
	if len(entries) > mostSecrets {
		return nil, fmt.Errorf("more than %d secrets", mostSecrets)
	}
	v := &Vault{secrets: map[string]*secret{}}
	hidden := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		s, err := parseSecret(name, entries[name])
		if err != nil {
			return nil, fmt.Errorf("secret %.60q: %w", name, err)
		}
		v.secrets[name], hidden[name] = s, []string{s.value, s.seed}
	}
	v.masker = mask.New(hidden)
	return v, nil
}

func parseSecret(name string, raw json.RawMessage) (*secret, error) {
	if !isName(name) {
		return nil, errors.New(`a name has only letters, digits, "_", "-" and "."`)
	}
	var entry struct {
		Value        string          `json:"value"`
		TOTP         string          `json:"totp"`
		AllowedHosts json.RawMessage `json:"allowedHosts"`
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields() // A misspelt "allowedHosts" would leave the secret unbound.
	if json.Unmarshal(raw, &entry.Value) != nil && decoder.Decode(&entry) != nil {
		return nil, errors.New(`must be a string in quotes, or an object with only "value", "totp" (both strings) and "allowedHosts"`)
	}
	switch {
	case strings.TrimSpace(entry.Value+entry.TOTP) == "":
		return nil, errors.New("is empty")
	case len(entry.Value) > longestValue:
		return nil, fmt.Errorf("is longer than %d bytes", longestValue)
	}
	s := &secret{name: name, value: entry.Value, sites: map[hosts.Host]int{}}
	var err error
	if s.allowed, err = parseHosts(entry.AllowedHosts); err != nil {
		return nil, fmt.Errorf("allowedHosts: %w", err)
	}
	if entry.TOTP != "" && s.setSeed(entry.TOTP) != nil {
		return nil, errors.New(`"totp" is neither a base32 key nor an otpauth://totp/ address`)
	}
	return s, nil
}

func parseHosts(raw json.RawMessage) (hosts.List, error) {
	entries := []string{""}
	if raw != nil && json.Unmarshal(raw, &entries[0]) != nil && json.Unmarshal(raw, &entries) != nil {
		return nil, errors.New("not a list of hosts")
	}
	return hosts.ParseList(entries...)
}

func (s *secret) setSeed(seed string) error {
	s.codeOptions = totp.ValidateOpts{Digits: otp.DigitsSix}
	if key, err := otp.NewKeyFromURL(seed); err == nil && key.Type() == "totp" {
		seed = key.Secret()
		s.codeOptions = totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm()}
	}
	// Sites show the key in groups.
	s.seed = strings.Join(strings.FieldsFunc(seed, func(r rune) bool { return r == '-' || r == '=' || unicode.IsSpace(r) }), "")
	const shortestSeed = 8
	if len(s.seed) < shortestSeed {
		return otp.ErrValidateSecretInvalidBase32
	}
	_, err := s.code(time.Now())
	return err
}

func (s *secret) code(at time.Time) (string, error) {
	return totp.GenerateCodeCustom(s.seed, at, s.codeOptions)
}

func isName(text string) bool {
	const longestName = 64
	return text != "" && len(text) <= longestName && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	})
}
