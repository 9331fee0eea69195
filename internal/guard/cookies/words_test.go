package cookies

import (
	"strings"
	"testing"
)

func TestLabels(t *testing.T) {
	for want, labels := range map[answer]string{
		rejects: "Reject all|Decline optional cookies|Reject non-essential|No, thanks|I do not accept|Don't allow|Use necessary cookies only|" +
			"Accept essential cookies|Continue without accepting →|Alle ablehnen|Nur technisch notwendige Cookies|Ich lehne ab|Tout refuser|" +
			"Continuer sans accepter|Rechazar todas|Solo necessari|Alles weigeren|Nie zgadzam się|Отклонить все|全部拒绝|仅接受必要的Cookie|すべて拒否する|同意しない|모두 거부",
		accepts: "Accept all|OK|Got it!|I agree|Accept non-essential cookies|Accept essential and analytics cookies|No, accept all|Alle akzeptieren|J'accepte|全部接受",
		neither: "Reject and subscribe|Decline invitation|Manage cookies|Necessary|Close|Continue|Allow selection|Reject 3|Accept or reject|",
	} {
		for label := range strings.SplitSeq(labels, "|") {
			if got := answerOf(label); got != want {
				t.Errorf("%q: got %v, want %v", label, got, want)
			}
		}
	}
}

func TestAnnouncements(t *testing.T) {
	for want, texts := range map[bool]string{
		true: "We use cookies to personalise ads.|Cookies are used for analytics|Diese Website verwendet Cookies|Nous utilisons des cookies|" +
			"Cookies help us deliver our services|This site has cookies|Allow cookies?|We value your privacy|当サイトはCookieを使用します|Store and/or access information on a device",
		false: "Order 12: chocolate cookies for Ada|Update the cookie policy on the website|Use the side door. Cookies are in the kitchen",
	} {
		for text := range strings.SplitSeq(texts, "|") {
			if announcesCookies(text) != want {
				t.Errorf("%q: want %v", text, want)
			}
		}
	}
}
