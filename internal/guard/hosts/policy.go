package hosts

import (
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/pilothouse-dev/pilothouse/action"
)

// Policy applies the user's rules on hosts. The zero value allows every public host and nothing else.
// Its refusals are *action.Refusal, and name the host and the setting that would open it.
type Policy struct {
	// Allowed is the user's list: it limits visits, and opens the private hosts that it names.
	Allowed List
	// Project is the list in the project's file, which only limits visits.
	Project      List
	AllowPrivate bool
	// Vouches, when set, is asked just before a loopback or private host would be refused. Like Open, it gets
	// around no list.
	Vouches func(Host) bool

	mu     sync.Mutex
	opened map[Host]int
}

// LimitsVisits reports whether some public hosts may not be visited.
func (p *Policy) LimitsVisits() bool { return len(p.Allowed) > 0 || len(p.Project) > 0 }

// Visit judges a URL as a page to open or act on, as far as that can be done with no lookup.
func (p *Policy) Visit(address string) error {
	h, err := FromURL(address)
	switch {
	case err != nil:
		return action.Refuse(action.NotAllowed, "%v. Only http and https pages can be opened.", err)
	case len(p.Allowed) > 0 && !p.Allowed.Match(h):
		return action.Refuse(action.NotAllowed, "%s is not among the allowed hosts (%.200s). The user can add it to PILOTHOUSE_ALLOWED_HOSTS.", h, p.Allowed)
	case len(p.Project) > 0 && !p.Project.Match(h):
		return action.Refuse(action.NotAllowed, "%s is not among the project's hosts (%.200s). The user can add it to allowedHosts in .pilothouse/config.json.", h, p.Project)
	}
	if known := h.KnownAddresses(); known != nil {
		return p.Dial(h, known[0])
	}
	return nil
}

// Dial judges a connection to ip, made for a request to h.
func (p *Policy) Dial(h Host, ip netip.Addr) error {
	c := classify(ip)
	if _, isIP := h.IP(); c == linkLocal {
		if isIP && p.names(h) {
			return nil
		}
		return action.Refuse(action.NotAllowed, "%s is %s, which PILOTHOUSE_ALLOW_PRIVATE does not open. The user can list %s in PILOTHOUSE_ALLOWED_HOSTS.", h, c, ip)
	}
	return p.reach(h, c)
}

// DialUnresolved judges a connection that the user's own proxy will make, to a name that only it can look up.
func (p *Policy) DialUnresolved(h Host) error {
	if isPrivateName(h.Name) || !strings.Contains(h.Name, ".") {
		return p.reach(h, private)
	}
	return nil
}

func (p *Policy) reach(h Host, c class) error {
	if c == public || p.AllowPrivate || p.names(h) || p.isOpen(h) || p.Vouches != nil && p.Vouches(h) {
		return nil
	}
	return action.Refuse(action.NotAllowed, "%s is %s, which is closed by default. The user can open it by listing it in PILOTHOUSE_ALLOWED_HOSTS (\"*,%[1]s\" keeps public hosts open), or with PILOTHOUSE_ALLOW_PRIVATE=1.", h, c)
}

// names reports whether the user's list means this very host. A glob of public names does not, since a stranger
// may own one of those names and point it anywhere.
func (p *Policy) names(h Host) bool {
	return slices.ContainsFunc(p.Allowed, func(listed pattern) bool {
		return listed.matches(h) && (!strings.Contains(listed.glob, "*") || listed.isNumeric() || isPrivateName(listed.glob))
	})
}

// Open lets the host and port of a URL be loopback or private, until release is called. It does not get around
// the lists of allowed hosts, and opens no link-local address.
func (p *Policy) Open(address string) (release func(), err error) {
	h, err := FromURL(address)
	if err != nil {
		return nil, err
	}
	p.count(h, 1)
	return sync.OnceFunc(func() { p.count(h, -1) }), nil
}

func (p *Policy) count(h Host, change int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.opened == nil {
		p.opened = map[Host]int{}
	}
	if p.opened[h] += change; p.opened[h] == 0 {
		delete(p.opened, h)
	}
}

func (p *Policy) isOpen(h Host) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.opened[h] > 0
}
