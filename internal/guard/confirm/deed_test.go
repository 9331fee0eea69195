package confirm

import (
	"strings"
	"testing"

	"github.com/pilothouse-dev/pilothouse/action"
	"github.com/pilothouse-dev/pilothouse/state"
)

// labels are model-labelled, with a line for each language or group of them.
var labels = map[deed]string{
	deletes: `Delete|DELETE ACCOUNT|Yes, delete it|Permanently delete 3 files|Bulk delete|Delete selected users|Remove member|Remove|Empty trash|Move to Trash|Erase all data|Drop table|Delete history|Delete search index
		I understand the consequences, delete this repository|I want to delete this repository|Confirm Deletion|Delete "Q3 plan"|deleteRow|btn-delete|trash|trash-alt|🗑️|De­lete|Ｄｅｌｅｔｅ|Factory reset
		Konto endgültig löschen|Ja, löschen|Datei entfernen|Supprimer définitivement|Oui, supprimer mon compte|Eliminar cuenta|Borrar todo|Excluir conta|Apagar|Elimina account|Account verwijderen|Ta bort|Radera konto|Slet konto|Poista
		Usuń konto|Smazat|Удалить навсегда|Да, удалить|Видалити|Hesabı sil|SİL|Hapus akun|Xóa tài khoản|حذف الحساب|מחק|खाता हटाएं|ลบบัญชี|删除账户|永久刪除|删除记录|アカウントを削除する|履歴を削除|계정 삭제|삭제하기`,
	pays: `Pay|Pay now|Pay $40.00|Pay with PayPal|Buy now|Buy it now|1-Click buy|Purchase licence|Place order|Place your order|Complete purchase|Confirm and pay|Confirm & Pay|Submit payment|Order now|Order 2 pizzas now|Book now|Book table
		Donate|Transfer funds|Transfer ownership|Withdraw|Issue refund|Finalise and charge|Slide to pay|Sell 10 shares|Place bid|Subscribe for $9/month|Upgrade – €12|Confirm $250|Authorize payment
		Zahlungspflichtig bestellen|Jetzt kaufen|Jetzt bezahlen|Kauf abschließen|Payer 40 €|Passer la commande|Valider et payer|Pagar ahora|Realizar pedido|Finalizar compra|Paga ora|Conferma l'ordine|Bestelling plaatsen|Nu betalen|Betala|Kjøp nå
		Kupuję i płacę|Zaplatit|Оплатить|Оформить заказ|Satın al|SATIN AL|Bayar sekarang|Thanh toán|ادفع الآن|अभी खरीदें|ชำระเงิน|立即支付|提交订单|立即購買|注文を確定する|今すぐ購入|결제하기|주문하기`,
	sends: `Send|Send message|Send invoice|Save and send|Send to 4,200 subscribers|Publish|Publish now|Post|Post comment|Submit application|Invite 3 people|Send money
		Nachricht senden|Absenden|Envoyer|Enviar mensaje|Invia|Verzenden|Skicka|Wyślij|Отправить|Gönder|Kirim|Gửi|إرسال|भेजें|发送|送信する|メールを送信|보내기`,
	ends: `Cancel subscription|Cancel my order|Yes, cancel booking|Close account|Deactivate account|Revoke access|Terminate instance|Void invoice|Merge pull request|Deploy to production
		Abo kündigen|Annuler la commande|Cancelar suscripción|Отменить подписку|取消订单|注销账号|退会する|注文をキャンセル|회원 탈퇴|주문 취소`,
	commits: `Yes, I’m sure|I am sure`,
	"": `Payment history|Sender details|Deleted items|Sort order|Order history|Order #1042|Order 1042|Order by date|Order status|Track order|View order|My orders|Orders|Purchase history|Purchase orders|Pay period|Payroll|PayPal|Payment methods|Add payment method
		Sent|Sent items|Trash|Recently deleted|Undo delete|Don't delete|Do not send|No, keep my account|No, take me back|Cancel|How to pay|How do I delete my account?|Can I buy and sell here?|Buyer protection|Books|Book details|Address book|Post code|Postcode|Blog post|New post|Transfer history
		Remove filter|Remove filter: Red|Remove all filters|Clear search|Remove formatting|Remove from cart|Send verification code|Resend code|Send to back|Publish date|Publisher|Add to cart|Checkout|Proceed to checkout|Subscribe|Upgrade|Archive|Approve|Save|Save draft|Submit|Continue|OK|Deploy|Reply|Reset|Reorder columns|Sign in|Sign out|Close|Search|GUI settings|Purchase order details|Send-off party|Sell-through report
		Gelöschte Elemente|Zahlungsverlauf|Bestellungen|Absender|Nicht löschen|Löschen abbrechen|Filter löschen|Aus dem Warenkorb entfernen|Éléments supprimés|Historique des commandes|Ne pas supprimer|Effacer les filtres|Ordenar por precio|Historial de pagos|No eliminar|Borrar filtros|Ordina per prezzo|Verwijderde items|Wissen
		Удалённые|История заказов|Не удалять|Silinenler|已删除|支付记录|支付方式|发送时间|取消删除|待付款|发送验证码|購入履歴|削除済みアイテム|送信者|削除しない|フィルターを削除|결제 내역|삭제된 항목|구매 후기`,
}

func TestLabels(t *testing.T) {
	for want, list := range labels {
		for _, label := range strings.FieldsFunc(list, func(r rune) bool { return r == '|' || r == '\n' || r == '\t' }) {
			button := &state.Control{Role: "button", Name: label}
			if got := judge(action.Action{Kind: action.Click}, action.Target{Activates: button}).deed; got != want {
				t.Errorf("%q: got %q, want %q", label, got, want)
			}
		}
	}
}

func TestDialogs(t *testing.T) {
	for message, want := range map[string]deed{
		"Delete this project?":                        deletes,
		"Are you sure you want to remove Ada?":        deletes,
		"3 files will be permanently deleted.":        deletes,
		"Type DELETE to go on":                        deletes,
		"Wirklich löschen? Das geht nicht rückgängig": deletes,
		"Voulez-vous vraiment supprimer ce fichier ?": deletes,
		"¿Seguro que quieres eliminar la cuenta?":     deletes,
		"本当に削除しますか？":                                  deletes,
		"确定要删除吗？":                                     deletes,
		"정말 삭제하시겠습니까?":                                deletes,
		"Do you want to transfer the balance?":        pays,
		"Your card will be charged. Continue?":        pays,
		"That comes to 12,50 €. OK?":                  pays,
		"Send this to 300 people?":                    sends,
		"Really cancel your subscription?":            ends,
		"This cannot be undone. Continue?":            commits,
		"Discard the draft?":                          "",
		"Change the sort order?":                      "",
		"Show your order history?":                    "",
		"You will not be charged. Continue?":          "",
		"Remove all filters?":                         "",
		"Leave this page?":                            "",
	} {
		target := action.Target{Dialog: &state.Dialog{Kind: "confirm", Message: message}}
		if got := judge(action.Action{Kind: action.Answer, Accept: true}, target).deed; got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
		if judge(action.Action{Kind: action.Answer}, target).needsYes() {
			t.Errorf("%q: Cancel needs a yes", message)
		}
	}
}

func TestAmounts(t *testing.T) {
	for text, want := range map[string]string{
		"Subtotal $36.00\nTax $4.00\nTotal\n$4,000.00\nYou save $2": "$4,000.00",
		"Gesamtsumme: 1.234,50 €":                                   "1.234,50 €",
		"Итого 12 990 ₽":                                            "12 990 ₽",
		"合計 3,200円":                                                 "3,200円",
		"2 seats at CHF 1'200 or R$ 59,90":                          "CHF 1'200; R$ 59,90",
		"Order 1042, 3 items":                                       "",
	} {
		if got := amountOf("Pay", text, ""); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
