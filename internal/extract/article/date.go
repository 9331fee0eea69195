package article

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/extract/prose"
	"github.com/pilothouse-dev/pilothouse/internal/lazy"
)

// monthNames holds each month in English, German, French, Spanish, Portuguese, Italian, Dutch, the Nordic languages,
// Indonesian, Turkish, Polish and Russian. Three letters or more of a name stand for it.
const monthNames = `january januar jänner janvier enero janeiro gennaio januari ocak stycznia января январь
february februar février febrero fevereiro febbraio februari şubat lutego февраля февраль
march märz mars marzo março maart maret marts mrt marca марта
april avril abril aprile nisan kwietnia апреля апрель
may mai mayo maio maggio mei maj mayıs maja мая май
june juni juin junio junho giugno haziran czerwca июня июнь
july juli juillet julio julho luglio temmuz lipca июля июль
august août agosto augustus augusti agustus ağustos sierpnia августа
september septembre septiembre setembro settembre eylül września сентября сентябрь
october oktober octobre octubre outubro ottobre ekim października октября октябрь
november novembre noviembre novembro kasım listopada ноября ноябрь
december dezember décembre diciembre dezembro dicembre desember aralık grudnia декабря декабрь`

func monthOf(name string) int {
	name, found, month := strings.ToLower(name), 0, 0
	for names := range strings.Lines(monthNames) {
		if month++; strings.Contains(" "+names, " "+name) {
			if found != 0 {
				return 0
			}
			found = month
		}
	}
	return found
}

var (
	timestamp = lazy.Regexp(`(?i)^(\d{4})-?(\d\d)-?(\d\d)[T ]\s*(\d\d):?(\d\d)(?::?(\d\d))?(?:[.,]\d+)?\s*(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$`)
	yearFirst = lazy.Regexp(`(?:^|\D)(\d{4})\s?[-/.年년]\s?(\d\d?)\s?[-/.月월]\s?(\d\d?)(?:\D|$)`)
	compact   = lazy.Regexp(`^(\d{4})(\d\d)(\d\d)$`)
	dayFirst  = lazy.Regexp(`(?:^|[^\d:])(\d\d?)(?:st|nd|rd|th|er|º|\.)?[\s/-]*(?:de |of )?(\pL{3,})\.?,?[\s/-]*(?:del? )?(\d{4})\b`)
	nameFirst = lazy.Regexp(`(\pL{3,})\.?\s*(\d\d?)(?:st|nd|rd|th)?(?:,\s*|\s+)(?:\d\d:\d\d:\d\d \w+ )?(\d{4})`)
	yearLast  = lazy.Regexp(`(?:^|[^\d.])(\d\d?)([./-])(\d\d?)[./-](\d{4})\b`)
)

// parseDate returns the first date in a text as ISO 8601, or "" when there is none or it could be either of two days.
// A machine-readable timestamp keeps its time and zone. The language is the page's tag, such as "en-GB".
func parseDate(text, language string) string {
	text = prose.Squeeze(text)
	if m := timestamp().FindStringSubmatch(text); m != nil {
		return withTime(day(number(m[1]), number(m[2]), number(m[3])), m[4], m[5], m[6], m[7])
	}
	for _, layout := range []string{time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05 GMT"} {
		if at, err := time.Parse(layout, text); err == nil {
			return at.Format(time.RFC3339)
		}
	}
	first, date := len(text), ""
	for _, form := range dateForms(language) {
		for _, at := range form.pattern().FindAllStringSubmatchIndex(text, 4) {
			if found := form.read(func(group int) string { return text[at[2*group]:at[2*group+1]] }); found != "" && at[0] < first {
				first, date = at[0], found
			}
		}
	}
	return date
}

type dateForm struct {
	pattern func() *regexp.Regexp
	read    func(group func(int) string) string
}

func dateForms(language string) []dateForm {
	inOrder := func(group func(int) string) string { return day(number(group(1)), number(group(2)), number(group(3))) }
	return []dateForm{
		{yearFirst, inOrder},
		{compact, inOrder},
		{dayFirst, func(group func(int) string) string { return day(number(group(3)), monthOf(group(2)), number(group(1))) }},
		{nameFirst, func(group func(int) string) string { return day(number(group(3)), monthOf(group(1)), number(group(2))) }},
		{yearLast, func(group func(int) string) string {
			return eitherOrder(number(group(4)), number(group(1)), number(group(3)), group(2), strings.ToLower(language))
		}},
	}
}

// eitherOrder reads 01/02/2024. Plain "en" says nothing of the order, and is also what templates come with.
func eitherOrder(year, a, b int, separator, language string) string {
	monthFirst, dayFirst := day(year, a, b), day(year, b, a)
	isEnglish := language == "" || language == "en" || language == "en-us" || language == "en-ca"
	switch {
	case monthFirst == "" || dayFirst == "" || a == b:
		return cmp.Or(monthFirst, dayFirst)
	case !isEnglish:
		return dayFirst
	case language == "en-us" && separator != ".":
		return monthFirst
	}
	return ""
}

func day(year, month, day int) string {
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	// Systems write year 1 and the first day of 1970 where they have no date.
	if year < 1500 || year > 2200 || date.Unix() == 0 || int(date.Month()) != month || date.Day() != day {
		return ""
	}
	return date.Format(time.DateOnly)
}

func withTime(date, hour, minute, second, zone string) string {
	if date == "" || number(hour) > 23 || number(minute) > 59 || number(second) > 59 {
		return date
	}
	if digits := strings.ReplaceAll(zone, ":", "") + "00"; strings.ContainsAny(zone, "+-") {
		zone = digits[:3] + ":" + digits[3:5]
	} else if zone != "" {
		zone = "Z"
	}
	return fmt.Sprintf("%sT%s:%s:%s%s", date, hour, minute, cmp.Or(second, "00"), zone)
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // The patterns capture only digits, and an absent group counts as 0.
	return n
}
