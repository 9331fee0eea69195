package confirm

import (
	"regexp"
	"sync"

	"github.com/pilothouse-dev/pilothouse/internal/guard/phrase"
)

var amountPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		codes  = `USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|HUF|RUB|UAH|TRY|KRW|SGD|HKD|ZAR|AED|SAR|IDR|THB|VND|BTC|ETH`
		number = `\d+(?:[.,'\x{a0}\x{202f}]\d+| \d{3}\b)*`
		space  = `[ \x{a0}\x{202f}]?`
	)
	return regexp.MustCompile(`(?:(?:\b[A-Z]{1,2})?\p{Sc}|\b(?:` + codes + `|Rs\.?|Rp|kr\.?))` + space + number +
		`|` + number + space + `(?:\p{Sc}|(?:` + codes + `|kr|TL|Ft|(?i:euros?|dollars?|pounds))\b|zł|Kč|руб|грн|円|元|원|ريال|درهم|บาท)`)
})

func amountsIn(text string) []string { return amountPattern().FindAllString(text, -1) }

// totalIn returns the last amount that is called a total.
func totalIn(text string) string {
	const labelBytes = 40
	total, previousEnd := "", 0
	for _, at := range amountPattern().FindAllStringIndex(text, -1) {
		if said("total").In(phrase.Split(text[max(previousEnd, at[0]-labelBytes):at[0]])) {
			total = text[at[0]:at[1]]
		}
		previousEnd = at[1]
	}
	return total
}
