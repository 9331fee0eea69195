// Package secret types the user's secrets in place of their names, on the sites that they belong to.
package secret

import (
	"maps"
	"slices"
	"sync"

	"github.com/pquerna/otp/totp"

	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
	"github.com/pilothouse-dev/pilothouse/internal/guard/mask"
)

// Vault holds a process's secrets and the sites that they have bound themselves to. It is safe for concurrent use.
type Vault struct {
	secrets map[string]*secret
	masker  *mask.Masker
	mu      sync.Mutex
}

type secret struct {
	name, value string
	seed        string
	codeOptions totp.ValidateOpts
	allowed     hosts.List
	// sites counts the times that a secret with no allowed hosts was typed on each.
	sites map[hosts.Host]int
}

// Masker hides the vault's secrets. It is nil when there are none.
func (v *Vault) Masker() *mask.Masker { return v.masker }

// For returns the placeholders of the values, and of the one-time codes, that may be typed at an address unasked.
func (v *Vault) For(address string) (values, codes []string) {
	host, err := hosts.FromURL(address)
	if err != nil {
		return nil, nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(v.secrets)) {
		s := v.secrets[name]
		if !s.belongsOn(host) {
			continue
		}
		if s.value != "" {
			values = append(values, "{{"+name+"}}")
			name += codeSuffix
		}
		if s.seed != "" {
			codes = append(codes, "{{"+name+"}}")
		}
	}
	return values, codes
}

func (s *secret) belongsOn(host hosts.Host) bool {
	if len(s.allowed) > 0 {
		return s.allowed.Match(host)
	}
	return len(s.sites) == 0 || s.sites[host] > 0
}

// bind counts a use of the secret on the host, if it belongs there or the user has said so.
func (v *Vault) bind(s *secret, host hosts.Host, approved bool) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !approved && !s.belongsOn(host) {
		return false
	}
	s.sites[host]++
	return true
}

// unbind takes back a use that did not happen.
func (v *Vault) unbind(s *secret, host hosts.Host) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if s.sites[host]--; s.sites[host] == 0 {
		delete(s.sites, host)
	}
}

func (v *Vault) sitesOf(s *secret) []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	var sites []string
	for host := range s.sites {
		sites = append(sites, host.String())
	}
	slices.Sort(sites)
	return sites
}
