//nolint:misspell // Addresses come in many languages.
package research

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

var (
	isListing = prose.SetOf(`tag tags category categories topic topics section sections author authors by user users profile people staff
		contributor contributors label archive archives search autor autoren thema themen journaliste kategorie kategorien categoria etiqueta auteur`)
	isUtility = prose.SetOf(`about about-us contact contact-us privacy privacy-policy terms terms-of-service terms-of-use terms-and-conditions legal
		imprint impressum datenschutz cookies cookie-policy advertise careers sitemap feed rss atom newsletter newsletters help faq
		account settings cart checkout comments share sharer intent`)
	// Opening one of these in a signed-in browser would do something.
	isDeed = prose.SetOf(`login log-in signin sign-in logout log-out signout sign-out register signup sign-up subscribe unsubscribe
		delete remove cancel vote upvote hide flag follow unfollow like confirm approve edit reply add-to-cart wp-admin wp-login`)
	isPagingParameter  = prose.SetOf("page paged offset replytocom share")
	isListingParameter = prose.SetOf("start cat category tag author q s search sort")
	isOtherFile        = prose.SetOf(".jpg .jpeg .png .gif .webp .svg .avif .mp3 .mp4 .mov .webm .zip .gz .tar .exe .dmg .apk .css .js .json .xml .rss .ics .csv .xls .xlsx .doc .docx .ppt .pptx .epub")

	paging   = lazy.Regexp(`/(page|seite|pagina)[/-]?\d+(\.html?)?$`)
	calendar = lazy.Regexp(`/(19|20)\d\d(/\d\d?){0,2}$`)
	dated    = lazy.Regexp(`(19|20)\d\d[/-]?[01]?\d[/-]`)
	serial   = lazy.Regexp(`\d{4,}|[0-9a-f]{10,}|[/=-]\d+(\.html?)?$`)
)

// address is a link's target, with its route standing in for its path when it has one.
type address struct {
	path     string
	segments []string
	query    url.Values
}

func addressOf(normal string) address {
	u, _ := url.Parse(normal) // It has been normalised.
	route, _, _ := strings.Cut(strings.TrimPrefix(u.Fragment, "!"), "?")
	whole := strings.ToLower(path.Join("/", u.Path, route))
	return address{whole, strings.FieldsFunc(strings.TrimSuffix(whole, path.Ext(whole)), func(r rune) bool { return r == '/' }), u.Query()}
}

// slugWords counts the words of the wordiest segment.
func (a address) slugWords() int {
	most := 0
	for _, segment := range a.segments {
		most = max(most, len(prose.Words(segment)))
	}
	return most
}

// isNoArticle recognises the addresses of lists, of a site's own pages, of actions and of other kinds of file.
func (a address) isNoArticle() bool {
	if len(a.segments) == 0 && len(a.query) == 0 || isOtherFile(path.Ext(a.path)) || paging().MatchString(a.path) || calendar().MatchString(a.path) {
		return true
	}
	if a.hasListingQuery() {
		return true
	}
	for i, segment := range a.segments {
		rest := address{segments: a.segments[i+1:]}
		if isDeed(segment) || isListing(segment) && !a.isFiledUnder(segment, rest) || isUtility(segment) && rest.slugWords() < 3 {
			return true
		}
	}
	return false
}

func (a address) hasListingQuery() bool {
	namesArticle := a.slugWords() >= 4 || serialParameter(a.query) != ""
	for name, values := range a.query {
		name = strings.ToLower(name)
		if isPagingParameter(name) || isListingParameter(name) && !namesArticle || isDeed(name) || slices.ContainsFunc(values, isDeed) {
			return true
		}
	}
	return false
}

// isFiledUnder recognises articles at such addresses as /category/energy/a-new-plant and /archives/1234.
func (a address) isFiledUnder(listing string, rest address) bool {
	if len(rest.segments) > 1 {
		return rest.slugWords() >= 3 || serial().MatchString(a.path)
	}
	return rest.slugWords() >= 6 || strings.HasPrefix(listing, "archive") && (rest.slugWords() >= 3 || serial().MatchString(a.path))
}

func serialParameter(query url.Values) string { return query.Get("id") + query.Get("p") }

// likelihood says how much the address alone looks like an article's.
func (a address) likelihood() float64 {
	score := 0.0
	if a.slugWords() >= 3 || path.Ext(a.path) == ".pdf" {
		score += 1.5
	}
	if dated().MatchString(a.path) {
		score += 1.5
	} else if serial().MatchString(a.path) || serialParameter(a.query) != "" {
		score++
	}
	return score
}
